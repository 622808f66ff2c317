// The samples dashboard: one tag's tables at the step cursor, of all selected runs in one.

import {
  type AtCursor,
  CheckedInput,
  Choice,
  choiceSetting,
  Empty,
  EntryPager,
  formatInteger,
  getJson,
  isPending,
  labelsOf,
  mountComponent,
  NothingLogged,
  parseIdRanges,
  runColors,
  Select,
  StepBar,
  StepLabel,
  Swatch,
  selectedAttempts,
  server,
  showing,
  type TagInfo,
  textSetting,
  useAtCursor,
  useLive,
  useMemo,
  useRunsOf,
  View,
} from "runboard";
import { sideBySide, stacked } from "./joined";
import { SampleTable, searched } from "./sample-table";
import "./samples.css";

const ROUTES = "data/plugin/samples";
const MAX_RUNS = 12;
const EXAMPLES = {
  PyTorch: `writer.add_text("samples", frame.to_markdown(), step)`,
  "W&B": `wandb.log({"samples": wandb.Table(dataframe=frame)})`,
  MLflow: `mlflow.log_table(frame, "samples.json")`,
};

const chosenTag = textSetting("samples.tag");
const layout = choiceSetting("samples.layout", ["beside", "list"]);

function Tables({ tag, found }: { tag: string; found: readonly AtCursor<string[][]>[] }) {
  const table = useMemo(() => {
    const tables = found.flatMap(({ run, value }) => (value ? { run, rows: value } : []));
    return layout.value === "beside" && tables.length > 1 ? sideBySide(tables) : stacked(tables);
  }, [found, layout.value]);
  const runs = found.map(({ run }) => run);
  const labels = labelsOf(runs);
  return (
    <>
      <ul class="samples-runs">
        {found.map((at, index) => (
          <li key={at.run} class="rb-run" title={at.run}>
            <Swatch color={runColors.value.get(at.run)} />
            <span class="rb-name">{labels[index]}</span>
            <StepLabel at={at} />
            <EntryPager tag={tag} at={at} compact />
            {at.error && <span class="rb-notice">{at.error}</span>}
          </li>
        ))}
      </ul>
      <SampleTable key={tag} label={tag} table={table} runs={runs} />
    </>
  );
}

function Samples({ tags, info }: { tags: readonly TagInfo[]; info: TagInfo }) {
  const runs = useRunsOf(info);
  const loaded = useAtCursor<string[][]>(`${ROUTES}/at`, { tag: info.tag }, runs.slice(0, MAX_RUNS));
  return (
    <>
      <div class="rb-toolbar">
        <Select
          label="Table"
          options={tags.map(({ tag }) => [tag, tag] as const)}
          setting={showing(info.tag, (tag) => {
            chosenTag.value = tag;
          })}
        />
        <CheckedInput label="Search the table" placeholder="Search" setting={searched} />
        {runs.length > 1 && (
          <Choice label="Runs" options={{ beside: "Side by side", list: "One list" }} setting={layout} />
        )}
        <StepBar path={`${ROUTES}/steps`} tag={info.tag} />
      </div>
      <section class="rb-card samples-card" aria-label="Samples" aria-busy={isPending(loaded)}>
        {runs.length > MAX_RUNS && (
          <p class="rb-notice">{`These are the first ${MAX_RUNS} of ${formatInteger(runs.length)} selected runs.`}</p>
        )}
        {runs.length === 0 ? (
          <Empty title="No selected run has this table" />
        ) : (
          <View of={loaded}>{(found) => <Tables tag={info.tag} found={found} />}</View>
        )}
      </section>
    </>
  );
}

function isSelected({ runs }: TagInfo): boolean {
  const ids = parseIdRanges(runs);
  return selectedAttempts.value.some(({ id }) => ids.has(id));
}

export const mount = mountComponent(() => {
  const index = useLive(
    (signal) => getJson<{ tags: TagInfo[] }>(`${ROUTES}/index`, {}, signal),
    ROUTES,
    server.version.value,
  );
  const content = ({ tags }: { tags: TagInfo[] }) => {
    const info = tags.find(({ tag }) => tag === chosenTag.value) ?? tags.find(isSelected) ?? tags[0];
    return info ? <Samples tags={tags} info={info} /> : <NothingLogged noun="tables" examples={EXAMPLES} />;
  };
  return <View of={index}>{content}</View>;
});
