// The graphs dashboard: one logged or local graph at a time.

import {
  GraphViewer,
  getJson,
  mountComponent,
  NothingLogged,
  type Parameters,
  revisionOf,
  runs,
  server,
  useEffect,
  useLive,
  View,
} from "runboard";
import { type Chosen, choose, chosenEntry, type Info, queryOf } from "./choice";
import { OpenFile } from "./open-file";
import { Pickers } from "./pickers";
import { coloring, fileName, opened, run, search, selected, turnTo, upload } from "./settings";
import "./graphs.css";

const EXAMPLES = {
  PyTorch: `from torch.utils.tensorboard import SummaryWriter
writer = SummaryWriter("logs/my_run")
writer.add_graph(model, example_input)`,
  Keras: `callback = keras.callbacks.TensorBoard("logs/my_run", write_graph=True)
model.fit(x, y, callbacks=[callback])`,
  JAX: `traced = tf.function(jax2tf.convert(predict)).get_concrete_function(x)
with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.graph(traced.graph)`,
};

/** `stats` is apart from the rest of the query, since other numbers on the same graph should not move the view. */
function Graph(props: { query: Parameters; stats?: string; name: string; revision?: unknown }) {
  const { query, stats, name, revision } = props;
  return (
    <GraphViewer
      key={JSON.stringify(query)}
      source={{ route: "data/plugin/graphs/view", query: { ...query, stats: stats || undefined } }}
      {...{ name, revision, opened, selected, coloring, search }}
    />
  );
}

function LoggedGraph({ chosen }: { chosen: Chosen }) {
  // Once the user explores a graph, the address names its run, so that a new run does not take its place.
  const isExplored = opened.value !== undefined || selected.value !== "";
  useEffect(() => {
    if (isExplored && !run.value) run.value = chosen.run;
  }, [isExplored]);
  return (
    <Graph
      query={{ ...queryOf(chosen), entry: chosenEntry() }}
      stats={chosen.stats}
      name={[chosen.run === "." ? "graph" : chosen.run, chosen.tag].filter(Boolean).join("-")}
      revision={revisionOf(runs.value.filter(({ name }) => name === chosen.run))}
    />
  );
}

function Graphs({ info }: { info: Info }) {
  const chosen = choose(info);
  if (upload.value) {
    return (
      <>
        <div class="rb-toolbar">
          <span class="rb-name">{fileName.value}</span>
          <button type="button" class="rb-button" onClick={() => turnTo({})}>
            Close the file
          </button>
          <OpenFile />
        </div>
        <Graph query={{ upload: upload.value }} name={fileName.value.replace(/\.\w+$/, "") || "graph"} />
      </>
    );
  }
  return (
    <>
      <div class="rb-toolbar">
        {chosen && <Pickers chosen={chosen} />}
        <OpenFile />
      </div>
      {chosen ? <LoggedGraph chosen={chosen} /> : <NothingLogged noun="graphs" examples={EXAMPLES} />}
    </>
  );
}

function Tab() {
  const info = useLive((signal) => getJson<Info>("data/plugin/graphs/info", {}, signal), "info", server.catalog.value);
  return <View of={info}>{(value) => <Graphs info={value} />}</View>;
}

export const mount = mountComponent(Tab);
