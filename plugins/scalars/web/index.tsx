// The scalars dashboard: a chart for each tag.

import { mountComponent, SummaryCards } from "runboard";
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

function Scalars() {
  return (
    <SummaryCards name="scalars" noun="scalars" examples={EXAMPLES} toolbar={<Toolbar />}>
      {(info, place) => <ScalarCard info={info} place={place} />}
    </SummaryCards>
  );
}

export const mount = mountComponent(Scalars);
