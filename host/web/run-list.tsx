// The list of runs: filter, ticks and colours. To the keyboard it is one stop, however many runs there are.

import {
  attempts,
  baselineRun,
  FilterInput,
  formatCount,
  formatInteger,
  formatTime,
  hoveredRun,
  Icon,
  isLive,
  jobs,
  matchingAttempts,
  type Run,
  runColors,
  selectedAttempts,
  selection,
  server,
  showing,
  Toggle,
  useComputed,
  useMemo,
  useState,
  VirtualRows,
} from "runboard";
import { ExtraBadges, ExtraTools } from "./extensions";
import "./run-list.css";

const ROW_HEIGHT = 26;
const PAGE_ROWS = 20;

function light(run: Run | undefined): void {
  hoveredRun.value = run?.name;
}

/** Shows this run alone, or if it already is, all runs again. */
function isolate({ name }: Run): void {
  const [first, second] = selection.names.value;
  selection.tickOnly(first === name && second === undefined ? "all" : [name]);
}

export function RunList() {
  const listed = matchingAttempts.value;
  const names = useMemo(() => new Set(listed.map(({ name }) => name)), [listed]);
  const [activeIndex, setActiveIndex] = useState<number>();
  const active = activeIndex === undefined ? undefined : listed[activeIndex];

  const onKeyDown = (event: KeyboardEvent) => {
    const from = activeIndex ?? -1;
    const targets: Record<string, number> = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + PAGE_ROWS,
      PageUp: from - PAGE_ROWS,
      Home: 0,
      End: Infinity,
    };
    const target = targets[event.key];
    if (target !== undefined) {
      const index = Math.max(0, Math.min(target, listed.length - 1));
      setActiveIndex(index);
      light(listed[index]);
    } else if (active && event.key === " ") selection.toggle(active.name);
    else if (active && event.key === "Enter") isolate(active);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <FilterInput label="Filter runs" setting={selection.filter} />
      <div class="run-tools">
        <TickAll />
        <ExtraTools />
      </div>
      <ListEarlier />
      {listed.length === 0 && server.instance.value && (
        <p class="rb-muted no-runs">{jobs.value.length > 0 ? "No run matches the filter." : "No runs yet."}</p>
      )}
      <VirtualRows
        items={listed}
        rowHeight={ROW_HEIGHT}
        reveal={activeIndex}
        role="listbox"
        tabIndex={0}
        aria-label="Runs to show"
        aria-multiselectable
        aria-activedescendant={active && `run-${active.id}`}
        onKeyDown={onKeyDown}
        onBlur={() => light(undefined)}
        onPointerLeave={() => light(undefined)}
      >
        {(run, index) => (
          <RunRow
            key={run.name}
            run={run}
            isNested={run.earlier !== undefined && names.has(run.earlier.run)}
            position={index + 1}
            active={run === active}
            onPick={() => setActiveIndex(index)}
          />
        )}
      </VirtualRows>
    </>
  );
}

function TickAll() {
  const shown = selectedAttempts.value.filter(({ earlier }) => !earlier).length;
  const total = jobs.value.length;
  const ticked = selectedAttempts.value.length;
  const all = ticked > 0 && ticked === matchingAttempts.value.length;
  return (
    <label class="rb-field tick-all">
      <input
        type="checkbox"
        aria-label="Show all runs"
        checked={all}
        indeterminate={ticked > 0 && !all}
        disabled={total === 0}
        onChange={() => selection.tickOnly(all ? [] : "all")}
      />
      {shown < total && `${formatInteger(shown)} of `}
      {formatCount(total, "run")}
    </label>
  );
}

function ListEarlier() {
  const count = attempts.value.length - jobs.value.length;
  if (count === 0) return null;
  const setting = showing(selection.listed.value === "all", (isOn) => {
    selection.listed.value = isOn ? "all" : "latest";
  });
  return (
    <div class="list-earlier">
      <Toggle
        label={formatCount(count, "earlier attempt")}
        hint="A script that is run again into the same folder begins a new attempt."
        setting={setting}
      />
    </div>
  );
}

function RunName({ run: { name, earlier, start_time: began }, isNested }: { run: Run; isNested: boolean }) {
  if (!earlier || !isNested) {
    return (
      <span class="rb-name rb-tail run-name">
        <bdi>{name}</bdi>
      </span>
    );
  }
  return (
    <span class="rb-name run-name">
      attempt {earlier.number}
      {began > 0 && <time>{formatTime(began).slice("YYYY-".length, -":SS".length)}</time>}
    </span>
  );
}

function RunRow(props: { run: Run; isNested: boolean; position: number; active: boolean; onPick(): void }) {
  const { run, isNested, position, active, onPick } = props;
  const { name } = run;
  const ticked = selection.isTicked(name);
  const lit = useComputed(() => hoveredRun.value === name).value;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys.
    <div
      id={`run-${run.id}`}
      class="run"
      role="option"
      aria-label={name}
      aria-selected={ticked}
      aria-posinset={position}
      aria-setsize={matchingAttempts.value.length}
      data-active={active}
      data-nested={isNested}
      data-lit={lit}
      title={run.start_time ? `${name}\n${formatTime(run.start_time)} to ${formatTime(run.last_time)}` : name}
      onPointerEnter={() => light(run)}
      onClick={() => {
        onPick();
        selection.toggle(name);
      }}
    >
      <span class="run-tick" style={{ color: runColors.value.get(name) }}>
        {ticked && <Icon name="check" />}
      </span>
      <RunName run={run} isNested={isNested} />
      <button
        type="button"
        class="rb-quiet run-only"
        tabIndex={-1}
        title="Show only this run, or all again (Enter)"
        onClick={(event) => {
          event.stopPropagation();
          onPick();
          isolate(run);
        }}
      >
        Only
      </button>
      {name === baselineRun.value && <span class="rb-muted run-baseline">baseline</span>}
      <ExtraBadges run={run} />
      {run.damage_count > 0 && (
        <span class="run-damaged" title={`${formatCount(run.damage_count, "damaged part")} skipped`}>
          <Icon name="warning" />
        </span>
      )}
      {isLive(run) && <span class="run-active" title="Wrote in the last few minutes" />}
    </div>
  );
}
