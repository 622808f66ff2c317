// The controls above the table of runs and above the leaderboard.

import { CheckedInput, type ComponentChildren, getJson, Menu, NamePicker, selection, useSignal } from "runboard";
import { type Columns, metricsFor, ROUTES } from "./data";
import { chosenMetrics, condition } from "./settings";

const KINDS = { last: "Last", min: "Lowest", max: "Highest" };

export function ConditionInput() {
  return (
    <CheckedInput
      label="Condition"
      placeholder="Filter, as in: optimizer = adam and val/loss < 1.2"
      setting={condition}
      check={(where, signal) => getJson(`${ROUTES}/table`, { where, runs: "" }, signal)}
    />
  );
}

export function MetricMenu({ columns, children }: { columns: Columns; children?: ComponentChildren }) {
  const metrics = metricsFor(columns);
  const toggle = (metric: string) => {
    chosenMetrics.value = metrics.includes(metric) ? metrics.filter((other) => other !== metric) : [...metrics, metric];
  };
  const row = (tag: string) => (
    <div key={tag} class="rb-item hparams-metric">
      <span class="rb-name" title={tag}>
        {tag}
      </span>
      {Object.entries(KINDS).map(([kind, word]) => (
        <button
          key={kind}
          type="button"
          class="rb-quiet"
          aria-label={`${word} ${tag}`}
          aria-pressed={metrics.includes(`${kind}:${tag}`)}
          onClick={() => toggle(`${kind}:${tag}`)}
        >
          {word}
        </button>
      ))}
    </div>
  );
  return (
    <Menu label="Columns">
      {() => (
        <div class="rb-form hparams-columns">
          <NamePicker label="Find a tag" names={columns.tags}>
            {row}
          </NamePicker>
          {children}
        </div>
      )}
    </Menu>
  );
}

/** Ticks the runs of the first rows, and no others. `runsOfRows` has those of each row that has a rank. */
export function SelectTop(props: { runsOfRows(): readonly (readonly string[])[]; allRuns?(): readonly string[] }) {
  const { runsOfRows, allRuns = () => runsOfRows().flat() } = props;
  const count = useSignal(5);
  const select = (rows: number) => selection.tickOnly(runsOfRows().slice(0, rows).flat());
  return (
    <div class="rb-row hparams-top">
      <button type="button" class="rb-button" onClick={() => selection.tickOnly(allRuns())}>
        Select all
      </button>
      <button type="button" class="rb-button" onClick={() => select(count.value)}>
        Select top
      </button>
      <input
        class="rb-input rb-number"
        type="number"
        min={1}
        aria-label="How many to select"
        value={count.value}
        onInput={({ currentTarget }) => {
          if (currentTarget.valueAsNumber >= 1) count.value = currentTarget.valueAsNumber;
        }}
      />
    </div>
  );
}
