// What the plugin adds to the run list: the run table, and grouping. Their code is fetched when they are opened.

import {
  attempts,
  getJson,
  IconButton,
  lazy,
  Menu,
  parseIdRanges,
  runGroups,
  server,
  useEffect,
  useLive,
} from "runboard";
import { type Group, ROUTES } from "./data";
import { grouping, tableIsOpen, tableView } from "./settings";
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

/** Keeps the kit's groups as the address has them. */
function useGroups(): void {
  const query = grouping();
  const loaded = useLive(
    async (signal) => (query ? getJson<Group[]>(`${ROUTES}/groups`, query, signal) : []),
    query,
    server.catalog.value,
  );
  const answer = loaded.state === "ready" ? loaded.value : [];
  useEffect(() => {
    const names = new Map(attempts.peek().map(({ id, name }) => [id, name]));
    runGroups.value = answer.map(({ name, runs: ids }) => ({
      name,
      runs: [...parseIdRanges(ids)].flatMap((id) => names.get(id) ?? []),
    }));
  }, [JSON.stringify(answer), answer.length > 0 && attempts.value.length]);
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
