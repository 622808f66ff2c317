// The images dashboard: a card for each tag and run, at the step cursor.

import { IconButton, mountComponent, Slider, SummaryCards, Toggle } from "runboard";
import { ImageCard } from "./image-card";
import { brightness, contrast, realSize } from "./settings";
import "./images.css";

const EXAMPLES = {
  PyTorch: `writer.add_image("samples", image_chw, step)`,
  Keras: `with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.image("samples", batch_nhwc, step)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_image("samples", np.asarray(image_chw), step)`,
};

function Toolbar() {
  const reset = () => {
    brightness.value = contrast.value = 1;
  };
  return (
    <>
      <Slider label="Brightness" min={0} max={3} step={0.05} setting={brightness} />
      <Slider label="Contrast" min={0} max={3} step={0.05} setting={contrast} />
      <IconButton
        icon="restart"
        label="Reset brightness and contrast"
        disabled={brightness.value === 1 && contrast.value === 1}
        onClick={reset}
      />
      <Toggle label="Real size" hint="One pixel of a picture for each of the screen" setting={realSize} />
    </>
  );
}

export const mount = mountComponent(() => (
  <SummaryCards name="images" noun="images" examples={EXAMPLES} perRun stepped toolbar={<Toolbar />}>
    {(info, place) => <ImageCard info={info} place={place} />}
  </SummaryCards>
));
