// What the plugin adds to the page: the run table, grouping, and its cards and sections. Their code is fetched when they are opened.

import {
  annotations,
  attempts,
  type ExtraCard,
  getJson,
  Icon,
  type JobSection,
  jobs,
  lazy,
  Menu,
  parseIdRanges,
  revisionOf,
  runGroups,
  server,
  useEffect,
  useLive,
} from "runboard";
import { type Group, knownColumns, ROUTES, useColumns } from "./data";
import { condition, grouping, tableIsOpen, tableView } from "./settings";
import "./summary.css";
import "./table.css";

const GroupForm = lazy(async () => (await import("./group-form")).GroupForm);
const TablePanel = lazy(async () => (await import("./table-panel")).TablePanel);

const BEST: ExtraCard = { title: "Best so far", Content: lazy(async () => (await import("./overview")).BestCard) };
const STATUS: ExtraCard = { title: "Job status", Content: lazy(async () => (await import("./overview")).StatusCard) };
/** With no more jobs and no more tags than this, the charts say it all. */
const FEW = { jobs: 4, tags: 3 };

export function cards(tab: string): ExtraCard[] {
  const { tags = [], usual_tags: results = [] } = knownColumns.value ?? {};
  const count = jobs.value.length;
  if (tab !== "scalars" || tags.length === 0 || (count <= FEW.jobs && tags.length <= FEW.tags)) return [];
  if (count > 1) return results.length > 0 ? [BEST, STATUS] : [STATUS];
  return annotations.all.value.some(({ severity }) => severity === "serious") ? [STATUS] : [];
}

export const jobSections: JobSection[] = [
  { title: "Results", order: 20, Content: lazy(async () => (await import("./job-sections")).Results) },
  { title: "Settings", order: 30, Content: lazy(async () => (await import("./job-sections")).Settings) },
];

export const describeJobs = () =>
  Object.entries(knownColumns.value?.labels ?? {}).map(([job, label]) => ({ job, label }));

function ColumnLoader() {
  useColumns();
  return null;
}

/** It draws nothing. The columns wait for the logs, since each answer reads all settings. */
export const HeaderTools = () => (server.loading.value ? null : <ColumnLoader />);

export function Tools() {
  return (
    <>
      <Menu
        label="Group runs"
        look="rb-quiet"
        face={
          <span class="hparams-tool" data-on={grouping() !== undefined}>
            Group
          </span>
        }
      >
        {(close) => <GroupForm close={close} />}
      </Menu>
      <button
        type="button"
        class="rb-quiet hparams-table-button"
        aria-label="Run table"
        aria-pressed={tableIsOpen.value}
        onClick={() => {
          tableIsOpen.value = !tableIsOpen.value;
        }}
      >
        <Icon name="table" />
        Table
      </button>
    </>
  );
}

function useGroupList(query: object | undefined, revision: unknown): Group[] | undefined {
  const loaded = useLive(
    async (signal) => query && getJson<Group[]>(`${ROUTES}/groups`, { ...query }, signal),
    query,
    revision,
  );
  return loaded.state === "ready" ? loaded.value : undefined;
}

/** Keeps the kit's groups as the address has them. Under the leaderboard, curves have only the runs that it has. */
function useGroups(): void {
  const query = grouping();
  const where = tableIsOpen.value && tableView.value === "groups" ? condition.value : "";
  const all = useGroupList(query, server.catalog.value) ?? [];
  const meeting = useGroupList(query && where ? { ...query, where } : undefined, where && revisionOf(jobs.value));
  useEffect(() => {
    const names = new Map(attempts.peek().map(({ id, name }) => [id, name]));
    const namesIn = (group: Group) => [...parseIdRanges(group.runs)].flatMap((id) => names.get(id) ?? []);
    const kept = meeting && new Set(meeting.flatMap(namesIn));
    runGroups.value = all.map((group) => ({
      name: group.name,
      runs: namesIn(group),
      leftOut: kept && namesIn(group).filter((name) => !kept.has(name)),
    }));
  }, [JSON.stringify([all, meeting]), all.length > 0 && attempts.value.length]);
}

export function Panel() {
  useGroups();
  const rows = (tableView.value === "groups" && runGroups.value.length) || attempts.value.length;
  return tableIsOpen.value ? (
    <section class="hparams-panel" aria-label="Run table" style={{ "--rows": rows }}>
      <TablePanel />
    </section>
  ) : null;
}
