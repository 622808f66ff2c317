// A stacked bar for each step. Each is a link to that step in the timeline.

import { useState } from "runboard";
import { formatMicros } from "../format";
import { inTimeline, Link } from "../link";
import { Key } from "./parts";
import { PARTS, Segments, type Step } from "./split";
import "./step-chart.css";

const MAX_LABELS = 8;

/** Round durations from zero to at least `longest`. */
function ticksUpTo(longest: number): number[] {
  const power = 10 ** Math.floor(Math.log10(longest / 4));
  const step = ([1, 2, 5].find((factor) => 4 * factor * power >= longest) ?? 10) * power;
  return Array.from({ length: Math.ceil(longest / step) + 1 }, (_, index) => index * step);
}

/** "ProfilerStep#12" and "train 12" are both 12 under a bar. */
const shortName = (name: string) => /\d+$/.exec(name)?.[0] ?? name;

function Reading({ step }: { step?: Step }) {
  if (!step) return <p class="analysis-legend">Point at a step for its figures. A click shows it in the timeline.</p>;
  return (
    <p class="analysis-legend">
      <strong class="rb-name">{step.name}</strong>
      <strong>{formatMicros(step.duration_us)}</strong>
      {PARTS.map(({ key, title, color }) => (
        <span key={key} title={title}>
          <Key color={color} />
          {formatMicros(step[key])}
        </span>
      ))}
    </p>
  );
}

export function StepChart({ steps }: { steps: readonly Step[] }) {
  const [pointed, setPointed] = useState<Step>();
  const ticks = ticksUpTo(Math.max(...steps.map((step) => step.duration_us)) || 1);
  const percentOf = (micros: number) => `${(100 * micros) / (ticks.at(-1) ?? 1)}%`;
  const stride = Math.ceil(steps.length / MAX_LABELS);
  return (
    <>
      <div class="analysis-steps">
        {ticks.map((tick) => (
          <span key={tick} class="analysis-tick" style={{ bottom: percentOf(tick) }}>
            {formatMicros(tick)}
          </span>
        ))}
        <ol onPointerLeave={() => setPointed(undefined)}>
          {steps.map((step, index) => (
            <li key={index} onPointerEnter={() => setPointed(step)} onFocusIn={() => setPointed(step)}>
              <Link
                to={inTimeline({ window: step.window })}
                aria-label={`${step.name}: ${formatMicros(step.duration_us)}`}
              >
                <span style={{ height: percentOf(step.duration_us) }}>
                  <Segments split={step} />
                </span>
              </Link>
              {index % stride === 0 && <small class="rb-name">{shortName(step.name)}</small>}
            </li>
          ))}
        </ol>
      </div>
      <Reading step={pointed} />
    </>
  );
}
