import { type Axis, CheckItem, detail, Icon, Menu, NamePicker, Select, sortByName, useMemo, useSignal } from "runboard";
import { carryOver, freeTitle, type MadeChart, madeCharts } from "./made-charts";

const FIXED_AXES = ["step", "relative", "wall", "order"] as const;

/** Makes a chart from some of the `tags`, or with `chart`, changes or removes that one. */
export function ChartEditor({ tags, chart }: { tags: readonly string[]; chart?: MadeChart }) {
  const form = (close: () => void) => <Form tags={tags} chart={chart} close={close} />;
  return chart ? (
    <Menu label="Edit" look="rb-quiet" face={<Icon name="edit" />}>
      {form}
    </Menu>
  ) : (
    <Menu label="New chart">{form}</Menu>
  );
}

function Form({ tags, chart, close }: { tags: readonly string[]; chart?: MadeChart; close(): void }) {
  const chosen = useSignal(chart?.tags ?? []);
  const axis = useSignal<Axis | "">(chart?.axis ?? "");
  const title = useSignal(chart?.title ?? "");
  const axes = useMemo(
    () =>
      [...FIXED_AXES, ...sortByName(tags, String).map((tag): Axis => `tag:${tag}`)].map(
        (each) => [each, detail.axisName(each)] as const,
      ),
    [tags],
  );
  const others = madeCharts.value.filter((other) => other.title !== chart?.title);
  const suggested = `${chosen.value.join(", ")}${axis.value ? ` by ${detail.axisName(axis.value)}` : ""}`;

  const toggle = (tag: string) => {
    chosen.value = chosen.value.includes(tag) ? chosen.value.filter((other) => other !== tag) : [...chosen.value, tag];
  };
  const store = (charts: readonly MadeChart[]) => {
    close();
    madeCharts.value = charts;
  };
  const keep = () => {
    const taken = [...tags, ...others.map((other) => other.title)];
    const made = {
      title: freeTitle(title.value.trim() || suggested, taken),
      axis: axis.value || undefined,
      tags: chosen.value,
    };
    if (chart) carryOver(chart.title, made.title);
    store(chart ? madeCharts.value.map((other) => (others.includes(other) ? other : made)) : [...others, made]);
  };
  return (
    <div class="rb-form">
      <NamePicker label="Find a tag" names={tags}>
        {(tag) => <CheckItem key={tag} name={tag} checked={chosen.value.includes(tag)} onToggle={() => toggle(tag)} />}
      </NamePicker>
      <Select label="X axis" options={[["", "As in the toolbar"], ...axes]} setting={axis} />
      <label class="rb-field">
        <span class="rb-muted">Title</span>
        <input
          class="rb-input"
          placeholder={suggested}
          value={title.value}
          onInput={(event) => {
            title.value = event.currentTarget.value;
          }}
        />
      </label>
      <div class="rb-row">
        <button type="button" class="rb-button" disabled={chosen.value.length === 0} onClick={keep}>
          {chart ? "Apply" : "Add chart"}
        </button>
        {chart && (
          <button type="button" class="rb-button" onClick={() => store(others)}>
            Remove chart
          </button>
        )}
      </div>
    </div>
  );
}
