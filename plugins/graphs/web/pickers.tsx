// The controls that choose a logged graph.

import { formatInteger, formatTime, getJson, revisionOf, runs, Select, showing, useLive } from "runboard";
import { type Chosen, chosenEntry, queryOf } from "./choice";
import { stats, turnTo } from "./settings";

function Picker(props: { label: string; value: string; options: readonly string[]; pick(value: string): void }) {
  const { label, value, options, pick } = props;
  return (
    <Select label={label} options={options.map((one) => [one, one || "Default"])} setting={showing(value, pick)} />
  );
}

interface Entry {
  attempt: number;
  step: string;
  wall_time: number;
}

/** A job may write its graph several times, and each attempt writes its own. */
function EntryPicker({ chosen }: { chosen: Chosen }) {
  const query = queryOf(chosen);
  const loaded = useLive(
    (signal) => getJson<Entry[]>("data/plugin/graphs/entries", query, signal),
    query,
    revisionOf(runs.value.filter(({ name }) => name === chosen.run)),
  );
  const entries = loaded.state === "ready" && !loaded.stale ? loaded.value : [];
  if (entries.length < 2) return null;
  const differsIn = (key: keyof Entry) => entries.some((entry) => entry[key] !== entries[0]?.[key]);
  const [hasAttempts, hasSteps] = [differsIn("attempt"), differsIn("step")];
  const options = entries.map(({ attempt, step, wall_time: time }, index) => {
    const words = [
      `${formatInteger(index + 1)} of ${formatInteger(entries.length)}`,
      hasAttempts && `attempt ${formatInteger(attempt)}`,
      hasSteps && `step ${formatInteger(BigInt(step))}`,
      formatTime(time),
    ];
    return [index + 1 < entries.length ? String(index + 1) : "", words.filter(Boolean).join(", ")] as const;
  });
  const pick = (entry: string) =>
    turnTo({ run: chosen.run, tag: chosen.tag, kind: chosen.isConceptual ? "conceptual" : "op", entry });
  return <Select label="Graph" options={options} setting={showing(options[chosenEntry() ?? -1]?.[0] ?? "", pick)} />;
}

export function Pickers({ chosen }: { chosen: Chosen }) {
  const { run, tag, isConceptual } = chosen;
  return (
    <>
      <Picker label="Run" value={run} options={chosen.runs} pick={(run) => turnTo({ run })} />
      <Picker label="Tag" value={tag} options={chosen.tags} pick={(tag) => turnTo({ run, tag })} />
      {chosen.hasBothKinds ? (
        <Picker
          label="Graph type"
          value={isConceptual ? "conceptual" : "op"}
          options={["op", "conceptual"]}
          pick={(kind) => turnTo({ run, tag, kind: kind === "op" ? "op" : "conceptual" })}
        />
      ) : (
        <span class="rb-muted">{isConceptual ? "Conceptual graph" : "Op graph"}</span>
      )}
      <EntryPicker chosen={chosen} />
      {chosen.profiles.length > 1 && (
        <Picker
          label="Step stats"
          value={chosen.stats}
          options={chosen.profiles}
          pick={(tag) => {
            stats.value = tag;
          }}
        />
      )}
    </>
  );
}
