// The controls that choose a logged graph.

import { Select, showing } from "runboard";
import type { Chosen } from "./choice";
import { stats, turnTo } from "./settings";

function Picker(props: { label: string; value: string; options: readonly string[]; pick(value: string): void }) {
  const { label, value, options, pick } = props;
  return (
    <Select label={label} options={options.map((one) => [one, one || "Default"])} setting={showing(value, pick)} />
  );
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
