// The overview page and the input pipeline analyzer. Each is a list of DataTables, known by their places.

import { formatValue, type Line, theme, useMemo } from "runboard";
import { type Fields, fieldsOf, listOf, numberOf, objectsIn, textOf, withoutMarkup } from "./json";
import { Curves, colorOf, Facts, PercentBar, Section, SheetView } from "./parts";
import { type Sheet, sheetOfDataTable } from "./sheets";

const HOST_ACTIVITIES = {
  demanded_file_read_us: "Reading files on demand",
  advanced_file_read_us: "Reading files in advance",
  preprocessing_us: "Preprocessing",
  enqueue_us: "Enqueuing for the device",
  unclassified_nonequeue_us: "Other",
};

const propertiesOf = (table: unknown) => fieldsOf(fieldsOf(table).p);

function withUnit(value: unknown, unit: string): string {
  const text = textOf(value);
  return text === "" || text.endsWith(unit.trim()) ? text : text + unit;
}

function stepTime({ steptime_ms_average: mean, steptime_ms_standard_deviation: deviation }: Fields): string {
  return withUnit([mean, deviation].map(textOf).filter(Boolean).join(" ± "), " ms");
}

function useSheets(json: unknown, titles: readonly string[]): Sheet[] {
  const titleOf = (index: number) => titles[index] ?? `Table ${index + 1}`;
  return useMemo(() => listOf(json).map((table, index) => sheetOfDataTable(table, titleOf(index))), [json]);
}

function Verdict({ words }: { words: readonly unknown[] }) {
  const text = withoutMarkup(words.map(textOf).join(" ")).trim();
  if (!text) return null;
  return <p class={/HIGHLY|MODERATE/.test(text) ? "legacy-verdict legacy-warning" : "legacy-verdict"}>{text}</p>;
}

/** A row is a step's number, then the parts of its time, whose count depends on the TPU, then notes and shares. */
function linesOf(table: unknown): Line[] {
  const heads = objectsIn(fieldsOf(table).cols);
  const end = heads.findIndex(({ id, type }, place) => place > 0 && (type !== "number" || /percent/i.test(textOf(id))));
  const { columns, rows } = sheetOfDataTable(table, "");
  const parts = columns
    .map((label, place) => ({ label: label.replace(/\s*\(in ms\)/, ""), y: rows.map((row) => numberOf(row[place])) }))
    .slice(1, end < 0 ? undefined : end)
    .filter(({ y }) => y.some(Boolean));
  if (parts.length === 0) return [];
  const numbers = rows.map(([step]) => numberOf(step));
  const isAscending = numbers.every((step, index) => step > (numbers[index - 1] ?? -Infinity));
  const x = isAscending ? numbers : [...rows.keys()];
  const y = rows.map((_, index) => parts.reduce((sum, part) => sum + (part.y[index] ?? 0), 0));
  return [
    { label: "Step", color: colorOf(8), x, y },
    ...parts.map((part, index) => ({ ...part, color: colorOf(2 * index), x })),
  ];
}

function StepTimes({ table }: { table: unknown }) {
  const lines = useMemo(() => linesOf(table), [table, theme.value]);
  return lines.length > 0 ? <Curves title="Step time (ms)" lines={lines} /> : null;
}

function Advice({ tips }: { tips: readonly unknown[] }) {
  if (tips.length === 0) return null;
  return (
    <Section title="Advice">
      <ul>
        {tips.map((tip, index) => (
          <li key={index}>{withoutMarkup(textOf(tip))}</li>
        ))}
      </ul>
    </Section>
  );
}

const sheetViews = (sheets: readonly (Sheet | undefined)[]) =>
  sheets.map((sheet) => sheet && <SheetView key={sheet.title} sheet={sheet} />);

export const isOverview = (json: unknown) => "statement" in propertiesOf(listOf(json)[3]);

export function OverviewPage({ json }: { json: unknown }) {
  const [ops, steps, environment, advice, ...more] = useSheets(json, ["Top ops", "Steps", "Run environment"]);
  const [general = {}, input = {}, , verdicts = {}] = listOf(json).map(propertiesOf);
  const lesser = Object.entries(verdicts).flatMap(([key, words]) => (key.endsWith("_statement") ? [words] : []));
  // A tip is for the host, the device, or anyone.
  const sideNotAtFault = { host: "device", device: "host" }[textOf(verdicts.bottleneck)];
  return (
    <>
      <Verdict words={[verdicts.statement, ...lesser, general.remark_text]} />
      <Facts
        large
        of={[
          ["Step time", stepTime(input)],
          ["Compute", withUnit(input.compute_ms_average ?? input.tc_compute_ms_average, " ms")],
          ["Input", withUnit(input.infeed_ms_average ?? input.tc_infeed_ms_average, " ms")],
          ["Host idle", withUnit(general.host_idle_time_percent, "%")],
          ["Device idle", withUnit(general.device_idle_time_percent, "%")],
          ["Matrix units in use", withUnit(general.mxu_utilization_percent, "%")],
        ]}
      />
      <StepTimes table={listOf(json)[1]} />
      <Advice tips={advice?.rows.filter(([side]) => side !== sideNotAtFault).map((row) => row.at(-1)) ?? []} />
      {ops && <SheetView sheet={ops} shares={[0, 1]} />}
      {sheetViews([environment, steps, ...more])}
    </>
  );
}

function HostTime({ properties }: { properties: Fields }) {
  const parts = Object.entries(HOST_ACTIVITIES).map(([key, name]) => ({
    name,
    us: Math.abs(numberOf(properties[key])),
  }));
  const total = parts.reduce((sum, { us }) => sum + us, 0);
  if (total === 0) return null;
  return (
    <Section title="Input time on the host">
      <dl class="legacy-breakdown">
        {parts.map(({ name, us }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="rb-number">{formatValue(us / 1000, 4)} ms</dd>
            <dd>
              <PercentBar of={us / total} />
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export const isInputPipeline = (json: unknown) => "summary_conclusion" in propertiesOf(listOf(json)[0]);

export function InputPipeline({ json }: { json: unknown }) {
  const [steps, cores, ops, advice, ...more] = useSheets(json, ["Steps", "Cores", "Input ops"]);
  const [device = {}, , host = {}] = listOf(json).map(propertiesOf);
  return (
    <>
      <Verdict words={[device.summary_conclusion, device.summary_nextstep]} />
      <Facts
        large
        of={[
          ["Step time", stepTime(device)],
          ["Fastest step", withUnit(device.steptime_ms_minimum, " ms")],
          ["Slowest step", withUnit(device.steptime_ms_maximum, " ms")],
          ["Waiting for input", withUnit(device.infeed_percent_average, "%")],
          ["Longest wait", withUnit(device.infeed_percent_maximum, "%")],
        ]}
      />
      <StepTimes table={listOf(json)[0]} />
      <HostTime properties={host} />
      <Advice tips={advice?.rows.map(([tip]) => tip) ?? []} />
      {ops && <SheetView sheet={ops} shares={[3, 5]} />}
      {sheetViews([steps, cores, ...more])}
    </>
  );
}
