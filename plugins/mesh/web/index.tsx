// The mesh dashboard: a card for each mesh and run, at the step cursor.

import { mountComponent, Slider, SummaryCards, Toggle } from "runboard";
import { MeshCard, pointSize, wireframe } from "./mesh-card";

const EXAMPLES = {
  PyTorch: `writer.add_mesh("shape", vertices_bn3, colors_bn3, faces_bn3, global_step=step)`,
  Keras: `from tensorboard.plugins.mesh import summary_v2
with tf.summary.create_file_writer("logs/my_run").as_default():
    summary_v2.mesh("shape", vertices, faces, colors, step=step)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_mesh("shape", vertices_bn3, colors_bn3, faces_bn3, global_step=step)`,
};

const Toolbar = () => (
  <>
    <Slider label="Point size" min={1} max={12} step={0.5} setting={pointSize} />
    <Toggle label="Wireframe" setting={wireframe} />
  </>
);

export const mount = mountComponent(() => (
  <SummaryCards name="mesh" noun="meshes" examples={EXAMPLES} perRun stepped toolbar={<Toolbar />}>
    {(info, place) => <MeshCard info={info} place={place} />}
  </SummaryCards>
));
