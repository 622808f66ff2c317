// What the plugin adds to the run list: the run table, and grouping. Their code is fetched when they are opened.

import {
  attempts,
  getJson,
  IconButton,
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
import { type Group, ROUTES } from "./data";
import { condition, grouping, tableIsOpen, tableView } from "./settings";
import "./table.css";

const GroupForm = lazy(async () => (await import("./group-form")).GroupForm);
const TablePanel = lazy(async () => (await import("./table-panel")).TablePanel);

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
        {() => <GroupForm />}
      </Menu>
      <IconButton
        icon="table"
        label="Run table"
        pressed={tableIsOpen.value}
        onClick={() => {
          tableIsOpen.value = !tableIsOpen.value;
        }}
      />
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
