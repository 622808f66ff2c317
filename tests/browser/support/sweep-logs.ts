// A sweep as Hugging Face's Trainer logs it, with one job of each fate.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { EPOCH, EventFile, scalar, strings } from "./logs";

const STEPS = 300;

const falling = (step: number, rate: number) => 0.3 + 2.5 * Math.exp(-step * rate * 2) + 0.02 * Math.sin(step * 7.3);

/** `fate` gives the loss and the gradient's norm, from the healthy ones. */
function job(
  logdir: string,
  name: string,
  rate: number,
  end = STEPS,
  fate = (_step: number, loss: number) => [loss, 1],
) {
  const args = { learning_rate: rate, max_steps: STEPS, per_device_train_batch_size: 8, seed: 1, hub_token: "hush" };
  const file = new EventFile(logdir, `${name}/runs/Nov14_22-13-20_node`);
  file.append(strings({ plugin: "text", tag: "args/text_summary" }, 0, [1], [JSON.stringify(args, null, 2)]));
  for (let step = 10; step <= end; step += 10) {
    const [loss = 0, norm = 0] = fate(step, falling(step, rate));
    file.append(
      scalar("train/loss", step, loss),
      scalar("train/grad_norm", step, norm),
      scalar("train/epoch", step, step / 100),
    );
    if (step % 50 > 0) continue;
    file.append(scalar("eval/loss", step, loss ? loss + 0.05 : Number.NaN), scalar("eval/runtime", step, 0.5));
    file.append(scalar("eval/samples_per_second", step, 900));
  }
  if (end === STEPS) file.append(scalar("train/train_runtime", end, end + 1000 * rate, { wallTime: EPOCH + end }));
  writeFileSync(join(logdir, name, "README.md"), name);
}

export function writeTrainerSweep(logdir: string): void {
  job(logdir, "best", 0.01);
  job(logdir, "slow", 0.001);
  job(logdir, "preempted", 0.002, 130);
  job(logdir, "overflow", 0.003, STEPS, (step, loss) => (step < 170 ? [loss, 1] : [0, Number.NaN]));
  job(logdir, "diverged", 0.005, STEPS, (step, loss) => [step < 200 ? loss : 4 * step, step < 190 ? 1 : 90]);
}
