// The tree of jobs, with its filter. To the keyboard it is one stop, however many there are.

import {
  attempts,
  detail,
  FilterInput,
  formatCount,
  formatInteger,
  jobs,
  navigate,
  selectedAttempts,
  selection,
  server,
  showing,
  Toggle,
  useMemo,
  useState,
  VirtualRows,
} from "runboard";
import { ExtraTools } from "./extensions";
import { collapsedFolders, FolderRow, isolate, JobRow, jobOf, light, toggle } from "./run-rows";
import { type TreeRow, treeRows } from "./run-tree";
import "./run-list.css";

const ROW_HEIGHT = 26;
const PAGE_ROWS = 20;

/** Right opens a folder or a job's page, and left closes a folder. */
function turn(row: TreeRow, opens: boolean): void {
  if ("run" in row && opens) navigate({ job: jobOf(row.run), page: undefined });
  if ("folder" in row && opens === collapsedFolders.value.has(row.folder)) collapsedFolders.toggle(row.folder);
}

export function RunList() {
  const listed = useMemo(
    () => treeRows(detail.matchingAttempts.value, collapsedFolders.value, detail.withoutSharedWords),
    [detail.matchingAttempts.value, collapsedFolders.value],
  );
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
    } else if (active && event.key === " ") toggle(active);
    else if (active && event.key === "Enter") isolate(active);
    else if (active && /^Arrow(Left|Right)$/.test(event.key)) turn(active, event.key === "ArrowRight");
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
      <ListArchived />
      {listed.length === 0 && server.instance.value && (
        <p class="rb-muted no-runs">{jobs.value.length > 0 ? "No run matches the filter." : "No runs yet."}</p>
      )}
      <VirtualRows
        items={listed}
        rowHeight={ROW_HEIGHT}
        reveal={activeIndex}
        role="tree"
        tabIndex={0}
        aria-label="Runs to show"
        aria-multiselectable
        aria-activedescendant={active && `run-row-${activeIndex}`}
        onKeyDown={onKeyDown}
        onBlur={() => light(undefined)}
        onPointerLeave={() => light(undefined)}
      >
        {(row, index) => {
          const common = { id: `run-row-${index}`, active: row === active, onPick: () => setActiveIndex(index) };
          return "run" in row ? (
            <JobRow key={row.key} row={row} {...common} />
          ) : (
            <FolderRow key={row.key} row={row} {...common} />
          );
        }}
      </VirtualRows>
    </>
  );
}

function TickAll() {
  const shown = selectedAttempts.value.filter(({ earlier }) => !earlier).length;
  const total = jobs.value.length;
  const ticked = selectedAttempts.value.length;
  const all = ticked > 0 && ticked === detail.matchingAttempts.value.length;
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

function ListArchived() {
  const count = jobs.value.filter(({ name }) => detail.jobDescriptions.value.get(name)?.archived).length;
  if (count === 0) return null;
  return (
    <div class="list-earlier">
      <Toggle label={formatCount(count, "archived job")} setting={selection.showsArchived} />
    </div>
  );
}
