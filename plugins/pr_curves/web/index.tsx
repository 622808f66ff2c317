// The PR curves dashboard: for each tag, every run's precision against its recall at the step cursor.

import { mountComponent, Slider, SummaryCards } from "runboard";
import { CurveCard } from "./curve-card";
import { threshold, wantedThreshold } from "./threshold";
import "./pr-curves.css";

const EXAMPLES = {
  PyTorch: `writer.add_pr_curve("cat", labels, scores, step)`,
  Keras: `from tensorboard.summary.v1 import pr_curve_pb
with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.experimental.write_raw_pb(pr_curve_pb("cat", labels, scores).SerializeToString(), step)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_pr_curve("cat", np.asarray(labels), np.asarray(scores), step)`,
};

function Threshold() {
  return (
    <Slider
      label="Threshold"
      min={0}
      max={1}
      step={0.005}
      setting={wantedThreshold}
      shown={threshold.value.toFixed(3)}
    />
  );
}

export const mount = mountComponent(() => (
  <SummaryCards name="pr_curves" noun="PR curves" examples={EXAMPLES} stepped toolbar={<Threshold />}>
    {(info, place) => <CurveCard info={info} place={place} />}
  </SummaryCards>
));
