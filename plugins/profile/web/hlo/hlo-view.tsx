// The graph of a compiled program: all of it, or what lies around one instruction.

import { Choice, Empty, formatCount, GraphViewer, navigate, useMemo, View } from "runboard";
import { formatMicros } from "../format";
import { inHlo, inTimeline, Link } from "../link";
import { filesVersion, useProfile } from "../request";
import type { ViewProps } from "../settings";
import { InstructionList, type Measured } from "./instruction-list";
import * as settings from "./settings";
import "./hlo.css";

interface ModuleInfo {
  name: string;
  total_us: number;
}

interface Centre {
  id: string | null;
  caller: string | null;
}

type ModuleQuery = Record<"run" | "host" | "module", string>;
type GraphQuery = ModuleQuery & { instruction: string; radius: string };

const RADII = { 1: "1", 2: "2", 3: "3", 5: "5", all: "Whole module" };

/** The instructions that a node's id names, from the node itself out to its outermost caller. */
function instructionsIn(id: string): string[] {
  const names = id.split("//").map((part) => part.slice(part.lastIndexOf("/") + 1));
  // The ids of the viewer's own groups end in "/", "*" or "…".
  return names.filter((name) => /[^*…]$/.test(name)).reverse();
}

function Graph({ query, centre, measured }: { query: GraphQuery; centre: Centre; measured: readonly Measured[] }) {
  const { module, instruction, radius } = query;
  const { selected, opened } = useMemo(
    () => settings.explorationOf([module, instruction, radius].join("/"), centre.id ?? ""),
    [centre.id],
  );
  const names = instructionsIn(selected.value);
  const [name] = names;
  // What lies in a fusion has no events of its own.
  const timed = names.map((wanted) => measured.find((row) => row.name === wanted)).find(Boolean);
  return (
    <>
      <nav class="hlo-bar" aria-label="Around the instruction">
        {instruction ? (
          <>
            <span class="rb-muted">Around</span>
            <strong class="rb-name">{instruction}</strong>
            {centre.caller && (
              <span class="rb-name rb-muted">
                in <Link to={inHlo(module, centre.caller)}>{centre.caller}</Link>
              </span>
            )}
            <span class="rb-muted" title="How many edges away from it to draw">
              Radius
            </span>
            <Choice label="Radius" options={RADII} setting={settings.radius} />
          </>
        ) : (
          <span class="rb-muted">The whole module</span>
        )}
        <span class="hlo-spacer" />
        {name && name !== instruction && <Link to={inHlo(module, name)}>Centre on {name}</Link>}
        {timed && (
          <Link to={inTimeline({ op: timed.op, category: timed.category })}>
            {formatCount(timed.count, "event")} of {timed.name} in the timeline
          </Link>
        )}
      </nav>
      <GraphViewer
        source={{ route: "data/plugin/profile/hlo/view", query }}
        name={instruction || module}
        revision={filesVersion.value}
        coloring={settings.coloring}
        search={settings.search}
        {...{ selected, opened }}
      />
    </>
  );
}

function Surroundings({ query, measured }: { query: GraphQuery; measured: readonly Measured[] }) {
  const centre = useProfile<Centre>("hlo/centre", query);
  return <View of={centre}>{(value) => <Graph query={query} centre={value} measured={measured} />}</View>;
}

function Module({ query, modules }: { query: ModuleQuery; modules: readonly ModuleInfo[] }) {
  const measured = useProfile<Measured[]>("hlo/instructions", query);
  const radius = settings.radius.value === "all" ? "0" : settings.radius.value;
  const graphQuery = { ...query, instruction: settings.instruction.value, radius };
  const rows = measured.state === "ready" ? measured.value : undefined;
  return (
    <div class="hlo">
      <aside class="hlo-side" aria-label="Instructions">
        <select
          class="rb-input"
          aria-label="Module"
          value={query.module}
          onChange={(event) => navigate(inHlo(event.currentTarget.value, ""))}
        >
          {modules.map(({ name, total_us }) => (
            <option key={name} value={name}>
              {total_us > 0 ? `${formatMicros(total_us)} · ${name}` : name}
            </option>
          ))}
        </select>
        {rows && <InstructionList module={query.module} rows={rows} />}
      </aside>
      <div class="hlo-main">
        <View of={measured}>
          {(value) => <Surroundings key={JSON.stringify(graphQuery)} query={graphQuery} measured={value} />}
        </View>
      </div>
    </div>
  );
}

export function HloView({ run, host }: ViewProps) {
  const listed = useProfile<ModuleInfo[]>("hlo/modules", { run, host });
  return (
    <View of={listed}>
      {(unsorted) => {
        const modules = [...unsorted].sort((a, b) => b.total_us - a.total_us);
        const module = settings.module.value || modules[0]?.name;
        return module && modules.length > 0 ? (
          <Module key={JSON.stringify([run, host, module])} query={{ run, host, module }} modules={modules} />
        ) : (
          <Empty title="This profile has no HLO">
            <p>XLA records it for programs compiled with jax.jit or tf.function(jit_compile=True).</p>
          </Empty>
        );
      }}
    </View>
  );
}
