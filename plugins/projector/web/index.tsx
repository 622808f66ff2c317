// The embedding projector: one embedding at a time, by PCA or UMAP.

import {
  Choice,
  Failed,
  getJson,
  mountComponent,
  NothingLogged,
  Select,
  showing,
  sortByName,
  Toggle,
  useLive,
  useTicks,
  View,
} from "runboard";
import { Explorer } from "./explorer";
import { chosenName, chosenRun, method, onSphere, space } from "./settings";
import { type Embedding, loadComponents, ROUTES } from "./wire";
import "./projector.css";

const HINT = "They appear here as soon as a run writes one into a folder given as --logdir.";
const EXAMPLES = {
  PyTorch: "writer.add_embedding(vectors, metadata=labels, label_img=thumbnails, global_step=step)",
  Keras: `callback = keras.callbacks.TensorBoard("logs/my_run", embeddings_freq=1)
model.fit(x, y, callbacks=[callback])`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_embedding(np.asarray(vectors), metadata=labels, global_step=step)`,
};

/** Embeddings are not in event files, so the server has no change to announce. */
const LOOK_AGAIN_MS = 5000;

function Chosen({ embedding }: { embedding: Embedding }) {
  const { run, name, version } = embedding;
  const query = { run, name, sphere: onSphere.value ? (1 as const) : undefined };
  const loaded = useLive((signal) => loadComponents(query, signal), [query, version]);
  if (loaded.state !== "ready") return <View of={loaded}>{() => null}</View>;
  const reloading = loaded.stale ? (loaded.slow ?? { work: "Reading", progress: 0 }) : undefined;
  return <Explorer embedding={embedding} query={query} pca={loaded.value} reloading={reloading} />;
}

function Embeddings({ all }: { all: readonly Embedding[] }) {
  const runs = sortByName(new Set(all.map(({ run }) => run)), String);
  const run = runs.find((each) => each === chosenRun.value) ?? runs[0] ?? "";
  const ofRun = all.filter((each) => each.run === run);
  const embedding = ofRun.find(({ name }) => name === chosenName.value) ?? ofRun[0];
  const choose = (setting: { value: string }, shown: string) =>
    showing(shown, (next) => {
      chosenRun.value = run;
      setting.value = next;
    });
  return (
    <>
      <div class="rb-toolbar">
        <Select label="Run" options={runs.map((each) => [each, each])} setting={choose(chosenRun, run)} />
        <Select
          label="Embedding"
          options={ofRun.map(({ name }) => [name, name])}
          setting={choose(chosenName, embedding?.name ?? "")}
        />
        <Choice label="Method" options={{ pca: "PCA", umap: "UMAP" }} setting={method} />
        <Choice label="Dimensions" options={{ "2d": "2D", "3d": "3D" }} setting={space} />
        <Toggle label="Normalise" hint="Centre the points, and scale each to length 1" setting={onSphere} />
      </div>
      {embedding?.error ? (
        <Failed reason={embedding.error} />
      ) : (
        embedding && <Chosen key={JSON.stringify([run, embedding.name])} embedding={embedding} />
      )}
    </>
  );
}

function Projector() {
  const looks = useTicks(LOOK_AGAIN_MS);
  const index = useLive((signal) => getJson<Embedding[]>(`${ROUTES}/index`, {}, signal), ROUTES, looks);
  return (
    <View of={index}>
      {(all) =>
        all.length > 0 ? <Embeddings all={all} /> : <NothingLogged noun="embeddings" examples={EXAMPLES} hint={HINT} />
      }
    </View>
  );
}

export const mount = mountComponent(Projector);
