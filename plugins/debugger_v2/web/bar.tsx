// Above the timelines: which dump this is, the way to its alerts, and what the user should know of it.

import { describeDamage, formatBytes, formatCount, formatInteger, formatTime } from "runboard";
import type { Dump, DumpInfo, Overview } from "./api";
import { moveByAlerts, moveFault } from "./moves";
import { goTo, turnToRun } from "./settings";
import { mayLackItsBeginning } from "./verdict";

const BLIND_MODES = ["NO_TENSOR", "SHAPE"];

function labelOf({ folder, start_time }: DumpInfo): string {
  return `${folder === "." ? "" : `${folder} · `}${formatTime(start_time)}`;
}

function Alerts({ dump }: { dump: Dump }) {
  const { first_alert, graph, eager, loading, mode } = dump.overview;
  if (!first_alert) {
    const isChecked = !loading && mode !== "" && !BLIND_MODES.includes(mode);
    return isChecked ? <span class="dump-good">No NaN or infinity</span> : null;
  }
  return (
    <>
      <strong class="dump-bad">{formatCount(graph.alerts + eager.alerts, "alert")}</strong>
      <button type="button" class="rb-button" aria-keyshortcuts="f" onClick={() => goTo(first_alert)}>
        First alert <kbd>f</kbd>
      </button>
      <button type="button" class="rb-button" aria-keyshortcuts="p" onClick={() => moveByAlerts(dump, -1)}>
        Previous <kbd>p</kbd>
      </button>
      <button type="button" class="rb-button" aria-keyshortcuts="n" onClick={() => moveByAlerts(dump, 1)}>
        Next <kbd>n</kbd>
      </button>
    </>
  );
}

export function Bar({ dumps, info, dump }: { dumps: DumpInfo[]; info: DumpInfo; dump: Dump | undefined }) {
  const overview = dump?.overview;
  const facts = [
    dumps.length === 1 && labelOf(info),
    info.tensorflow_version && `TensorFlow ${info.tensorflow_version}`,
    info.hosts > 1 && formatCount(info.hosts, "host"),
    overview?.mode,
  ];
  return (
    <div class="rb-toolbar dump-bar">
      {dumps.length > 1 && (
        <select
          class="rb-input"
          aria-label="Dump"
          value={info.run}
          onChange={(event) => turnToRun(event.currentTarget.value)}
        >
          {dumps.map((one) => (
            <option key={one.run} value={one.run}>
              {labelOf(one)}
            </option>
          ))}
        </select>
      )}
      <span class="rb-muted rb-name">{facts.filter(Boolean).join(" · ")}</span>
      {overview?.loading && (
        <span class="rb-muted rb-number" role="status">
          Read {formatBytes(overview.bytes - overview.unread_bytes)} of {formatBytes(overview.bytes)}
        </span>
      )}
      <div class="dump-alerts">{dump && <Alerts dump={dump} />}</div>
    </div>
  );
}

function DamageNote({ overview: { damage, damage_count } }: { overview: Overview }) {
  return (
    <details class="dump-note dump-warning">
      <summary>The dump is damaged in {formatCount(damage_count, "place")}. Everything else is shown.</summary>
      <ul>
        {damage.map(describeDamage).map((line) => (
          <li key={line}>{line}</li>
        ))}
        {damage_count > damage.length && <li>and {formatInteger(damage_count - damage.length)} more</li>}
      </ul>
    </details>
  );
}

export function Notes({ dumps, info, overview }: { dumps: DumpInfo[]; info: DumpInfo; overview?: Overview }) {
  const reruns = dumps.filter(({ folder }) => folder === info.folder);
  const notes = [
    reruns.length > 1 &&
      `This folder holds dumps of ${reruns.length} runs of a program. This is ${reruns[0] === info ? "the latest" : "an earlier one"}; the menu has the others.`,
    overview &&
      BLIND_MODES.includes(overview.mode) &&
      `${overview.mode} does not record NaN or infinity. To find them, dump with tensor_debug_mode="FULL_HEALTH".`,
    overview &&
      [overview.graph, overview.eager].some(mayLackItsBeginning) &&
      "TensorFlow keeps only the last 1,000 steps by default, so the first NaN may be missing. Dump with circular_buffer_size=-1 to keep them all.",
    moveFault.value,
  ];
  return (
    <>
      {notes.filter(Boolean).map((note) => (
        <p key={note} class="dump-note" role="note">
          {note}
        </p>
      ))}
      {overview && overview.damage_count > 0 && <DamageNote overview={overview} />}
    </>
  );
}
