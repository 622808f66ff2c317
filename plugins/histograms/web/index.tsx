// The histograms dashboard: a card for each tag and run.

import { Choice, mountComponent, SummaryCards, Toggle } from "runboard";
import { HistogramCard, logCounts, view } from "./histogram-card";
import "./histograms.css";

const EXAMPLES = {
  PyTorch: `writer.add_histogram("fc1/weight", model.fc1.weight, step)`,
  Keras: `callback = keras.callbacks.TensorBoard("logs/my_run", histogram_freq=1)
model.fit(x, y, callbacks=[callback])`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_histogram("fc1/weight", np.asarray(params["fc1"]), step)`,
};

const VIEWS = { ridges: "Ridges", heat: "Heat map", step: "One step" };

export const mount = mountComponent(() => (
  <SummaryCards
    name="histograms"
    noun="histograms"
    examples={EXAMPLES}
    perRun
    stepped
    toolbar={
      <>
        <Choice label="View" options={VIEWS} setting={view} />
        <Toggle
          label="Log count"
          hint="Shows rare values beside a needle. Drag across a card to zoom."
          setting={logCounts}
        />
      </>
    }
  >
    {(info, place) => <HistogramCard info={info} place={place} />}
  </SummaryCards>
));
