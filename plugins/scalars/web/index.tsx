// The scalars dashboard: a chart for each tag.

import {
  Empty,
  getJson,
  HowToLog,
  Loading,
  mountComponent,
  server,
  TagCards,
  type TagInfo,
  useLive,
  View,
} from "runboard";
import { ScalarCard } from "./scalar-card";
import { Toolbar } from "./toolbar";
import "./scalars.css";

const EXAMPLES = {
  PyTorch: `from torch.utils.tensorboard import SummaryWriter
writer = SummaryWriter("logs/my_run")
writer.add_scalar("train/loss", loss, step)`,
  Keras: `callback = keras.callbacks.TensorBoard("logs/my_run")
model.fit(x, y, callbacks=[callback])`,
  JAX: `from tensorboardX import SummaryWriter
writer = SummaryWriter("logs/my_run")
writer.add_scalar("train/loss", float(loss), step)`,
};

function NoScalars() {
  if (server.loading.value) return <Loading>Reading the logs…</Loading>;
  return (
    <Empty title="No scalars yet">
      <p>They appear here as soon as a run inside the log directory writes one.</p>
      <HowToLog examples={EXAMPLES} />
    </Empty>
  );
}

function Scalars() {
  const index = useLive(
    (signal) => getJson<{ tags: TagInfo[] }>("data/plugin/scalars/index", {}, signal),
    "index",
    server.catalog.value,
  );
  return (
    <View of={index}>
      {({ tags }) =>
        tags.length === 0 ? (
          <NoScalars />
        ) : (
          <TagCards name="scalars" tags={tags} toolbar={<Toolbar />}>
            {(info, place) => <ScalarCard info={info} place={place} />}
          </TagCards>
        )
      }
    </View>
  );
}

export const mount = mountComponent(Scalars);
