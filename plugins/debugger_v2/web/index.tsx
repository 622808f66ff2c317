// The Debugger V2 dashboard: from the first NaN in a TensorFlow 2 dump to the line that made it.

import { Empty, HowToLog, Loading, mountComponent, useEffect, useLive, useState, useTicks, View } from "runboard";
import { ask, type Dump, type DumpInfo, type Overview } from "./api";
import { Bar, Notes } from "./bar";
import { Details } from "./details";
import { useKeys } from "./moves";
import { currentPlace, run, turnToRun } from "./settings";
import { StepList } from "./step-list";
import { Strips } from "./strips";
import "./debugger-v2.css";

const POLL_MS = { loading: 200, live: 1000 };

const EXAMPLES = {
  "At the start of your TensorFlow 2 program": `tf.debugging.experimental.enable_dump_debug_info(
    "logs",  # The folder that you gave as --logdir, or one inside it.
    tensor_debug_mode="FULL_HEALTH",
    circular_buffer_size=-1,  # Keep every step, not just the last 1,000.
)`,
};

function NoDumps() {
  return (
    <Empty title="No debugger dump yet">
      <p>A dump shows which op made the first NaN or infinity, what went into it, and its line in your code.</p>
      <HowToLog examples={EXAMPLES} />
      <p>It appears here while the program runs. A dump is plain files, so this works on Windows too.</p>
    </Empty>
  );
}

function Workspace({ dump }: { dump: Dump }) {
  useKeys(dump);
  const { overview } = dump;
  if (overview.graph.size + overview.eager.size === 0) {
    if (overview.loading) return <Loading>Reading the dump…</Loading>;
    return (
      <Empty title="Nothing has run yet">
        <p>
          Unless <code>circular_buffer_size</code> is -1, TensorFlow holds the steps back until the program ends or
          calls the writer's <code>FlushExecutionFiles()</code>.
        </p>
      </Empty>
    );
  }
  const place = currentPlace(overview);
  return (
    <>
      <Strips dump={dump} place={place} />
      <div class="dump-panes">
        <StepList dump={dump} place={place} />
        <Details dump={dump} place={place} />
      </div>
    </>
  );
}

function ChosenDump({ dumps, info }: { dumps: DumpInfo[]; info: DumpInfo }) {
  const [isLoading, setLoading] = useState(true);
  const ticks = useTicks(isLoading ? POLL_MS.loading : POLL_MS.live);
  const loaded = useLive((signal) => ask<Overview>("overview", { run: info.run }, signal), info.run, ticks);
  const dump = loaded.state === "ready" ? { run: info.run, overview: loaded.value } : undefined;
  useEffect(() => setLoading(dump?.overview.loading ?? false), [dump?.overview.loading]);
  return (
    <>
      <Bar dumps={dumps} info={info} dump={dump} />
      <Notes dumps={dumps} info={info} overview={dump?.overview} />
      <View of={loaded}>{(overview) => <Workspace key={overview.id} dump={{ run: info.run, overview }} />}</View>
    </>
  );
}

function Dumps({ dumps }: { dumps: DumpInfo[] }) {
  if (dumps.length === 0) return <NoDumps />;
  const info = run.value ? dumps.find((dump) => dump.run === run.value) : dumps[0];
  if (info) return <ChosenDump key={info.run} dumps={dumps} info={info} />;
  return (
    <Empty title={`There is no dump "${run.value}"`}>
      <button type="button" class="rb-button" onClick={() => turnToRun("")}>
        Show the dumps that there are
      </button>
    </Empty>
  );
}

function Tab() {
  const dumps = useLive((signal) => ask<DumpInfo[]>("dumps", {}, signal), "dumps", useTicks(POLL_MS.live));
  return <View of={dumps}>{(value) => <Dumps dumps={value} />}</View>;
}

export const mount = mountComponent(Tab);
