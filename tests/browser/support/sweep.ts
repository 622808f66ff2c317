// A small sweep with something of everything that goes wrong.

import { curve, EPOCH, field, numbers, scalar, strings } from "./logs";
import { bitmap } from "./pictures";
import type { Bench } from "./suite";

export function hparams(values: Record<string, number | string>): Buffer {
  const typed = (value: number | string) =>
    typeof value === "string"
      ? field(3, value)
      : Buffer.concat([Buffer.of(0x11), Buffer.from(Float64Array.of(value).buffer)]);
  const entries = Object.entries(values).map(([name, value]) => field(1, field(1, name), field(2, typed(value))));
  return numbers({ plugin: "hparams", tag: "_hparams_/session_start_info", content: field(3, ...entries) }, 0, [0], []);
}

/** Each seed's last validation loss. The best single run is lion's, but the best mean is adam's. */
const FINAL_LOSSES = { adam: [1.1, 1.2, 1.3], lion: [1, 1.5, 2], sgd: [2, 2.2, 2.4] };
export const STEPS = 1001;

/** adam_s1 has a spike at 613, sgd_s2 is NaN from 737, and lion_s0 crashes at 600 and resumes from 500. */
export function writeSweep(bench: Bench): void {
  for (const [optimizer, losses] of Object.entries(FINAL_LOSSES)) {
    for (const [seed, final] of losses.entries()) {
      const run = `${optimizer}_s${seed}`;
      const trend = (step: number) => (run === "sgd_s2" && step >= 737 ? Number.NaN : final + (1 - step / 1000) ** 4);
      const loss = (step: number) =>
        run === "adam_s1" && step === 613 ? 9 : trend(step) + 0.02 * Math.sin(step * step);
      for (const [from, to] of run === "lion_s0"
        ? [
            [0, 600],
            [500, STEPS],
          ]
        : [[0, STEPS]]) {
        const start = EPOCH + 4 * from;
        const file = bench
          .run(run, start)
          .append(hparams({ optimizer, seed, batch: 32 }), curve("train/loss", { from, to, start }, loss));
        for (let step = from; step < to; step += 50) {
          const when = { wallTime: start + step };
          file.append(scalar("val/loss", step, trend(step), when), scalar("tokens", step, step * 4096, when));
          file.append(
            strings(
              { plugin: "images", tag: "sample" },
              step,
              [3],
              ["4", "4", bitmap(4, 4, [step === 350 ? 200 : 0, 0, 0])],
            ),
          );
        }
      }
    }
  }
}
