// A job's row in the run list, and a folder's.

import {
  addressOfJob,
  baselineRun,
  type ComponentChildren,
  detail,
  formatCount,
  formatInteger,
  formatTime,
  hoveredRun,
  Icon,
  type Run,
  runColors,
  selection,
  setSetting,
  useComputed,
} from "runboard";
import { ExtraBadges } from "./extensions";
import { isLive } from "./is-live";
import type { TreeRow } from "./run-tree";

const LONG_NAME = 24;
const TAIL = 11;

export const collapsedFolders = setSetting("fold");

const namesIn = (row: TreeRow) => ("run" in row ? [row.run] : row.members).map(({ name }) => name);

export function toggle(row: TreeRow): void {
  if ("run" in row) selection.toggle(row.run.name);
  else selection.setTicked(namesIn(row), !namesIn(row).every(selection.isTicked));
}

/** Shows its jobs alone, or if they already are, all again. */
export function isolate(row: TreeRow): void {
  const isAlone = JSON.stringify(selection.jobNames.value) === JSON.stringify(namesIn(row));
  selection.tickOnly(isAlone ? "all" : namesIn(row));
}

export const jobOf = ({ name, earlier }: Run) => earlier?.run ?? name;

export function light(row: TreeRow | undefined): void {
  hoveredRun.value = row && "run" in row ? row.run.name : undefined;
}

interface Props<Row> {
  row: Row;
  id: string;
  active: boolean;
  onPick(): void;
}

function Frame({
  row,
  id,
  active,
  onPick,
  children,
  ...attributes
}: Props<TreeRow> & { children: ComponentChildren; title: string; class: string }) {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys.
    <div
      {...attributes}
      id={id}
      role="treeitem"
      aria-label={row.key}
      aria-level={row.depth + 1}
      data-active={active}
      style={{ "--depth": row.depth }}
      onPointerEnter={() => light(row)}
      onClick={({ target }) => {
        onPick();
        if (!(target instanceof Element && target.closest("a, button"))) toggle(row);
      }}
    >
      {children}
    </div>
  );
}

const Only = ({ row }: { row: TreeRow }) => (
  <button
    type="button"
    class="rb-quiet run-only"
    tabIndex={-1}
    title="Show only this, or all again (Enter)"
    onClick={() => isolate(row)}
  >
    Only
  </button>
);

/** A long name is cut in its middle, since its end often has the time or the seed. */
function PathName({ row: { name, rest } }: { row: TreeRow }) {
  const letters = [...name];
  if (letters.length > LONG_NAME) {
    return (
      <span class="run-name run-long">
        <span class="rb-name">{letters.slice(0, -TAIL).join("")}</span>
        {letters.slice(-TAIL).join("")}
      </span>
    );
  }
  return (
    <span class="rb-name run-name">
      {name}
      <span class="run-rest">{rest}</span>
    </span>
  );
}

export function FolderRow(props: Props<Extract<TreeRow, { folder: string }>>) {
  const { row } = props;
  const isOpen = !collapsedFolders.value.has(row.folder);
  const ticked = namesIn(row).filter(selection.isTicked).length;
  return (
    <Frame {...props} class="run-folder" title={row.folder} aria-expanded={isOpen} aria-selected={ticked > 0}>
      <button
        type="button"
        tabIndex={-1}
        aria-label={isOpen ? "Collapse" : "Expand"}
        onClick={() => collapsedFolders.toggle(row.folder)}
      >
        <Icon name="chevron" />
      </button>
      <PathName row={row} />
      <Only row={row} />
      <span class="rb-muted rb-number">
        {ticked < row.members.length && `${formatInteger(ticked)} of `}
        {formatInteger(row.members.length)}
      </span>
    </Frame>
  );
}

function JobName({ row }: { row: Extract<TreeRow, { run: Run }> }) {
  const { name, earlier, start_time: began } = row.run;
  const { label, tags = [], archived } = detail.jobDescriptions.value.get(name) ?? {};
  if (earlier && row.isNested) {
    return (
      <span class="rb-name run-name">
        attempt {earlier.number}
        {began > 0 && <time>{formatTime(began).slice("YYYY-".length, -":SS".length)}</time>}
      </span>
    );
  }
  return (
    <>
      <PathName row={label ? { ...row, name: label, rest: name.endsWith(label) ? "" : ` ${row.name}` } : row} />
      {[...tags.slice(0, 2), ...(archived ? ["archived"] : [])].map((tag) => (
        <span key={tag} class="rb-name run-tag">
          {tag}
        </span>
      ))}
    </>
  );
}

export function JobRow(props: Props<Extract<TreeRow, { run: Run }>>) {
  const { row } = props;
  const { run } = row;
  const { name } = run;
  const ticked = selection.isTicked(name);
  const lit = useComputed(() => hoveredRun.value === name).value;
  const title = run.start_time ? `${name}\n${formatTime(run.start_time)} to ${formatTime(run.last_time)}` : name;
  return (
    <Frame {...props} class="run" title={title} aria-selected={ticked} data-nested={row.isNested} data-lit={lit}>
      <span class="run-tick" style={{ color: runColors.value.get(name) }}>
        {ticked && <Icon name="check" />}
      </span>
      <JobName row={row} />
      <Only row={row} />
      <a class="rb-quiet run-only" tabIndex={-1} href={addressOfJob(jobOf(run))} title="Open the job's page (→)">
        Open
      </a>
      {name === baselineRun.value && <span class="rb-muted run-baseline">baseline</span>}
      <ExtraBadges run={run} />
      {run.damage_count > 0 && (
        <span class="run-damaged" title={`${formatCount(run.damage_count, "damaged part")} skipped`}>
          <Icon name="warning" />
        </span>
      )}
      {isLive(run) && <span class="run-active" title="Wrote in the last few minutes" />}
    </Frame>
  );
}
