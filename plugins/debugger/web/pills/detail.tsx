// One tensor's pills over steps, and its pill at an exact step.

import {
  Chart,
  detail,
  formatCount,
  formatInteger,
  formatTime,
  type Line,
  TailName,
  theme,
  useLive,
  useMemo,
  View,
} from "runboard";
import { Figures, TextField } from "../fields";
import { type Moment, PillStrip } from "../pill-strip";
import { step, steps } from "../settings";
import { formatShape, nameOf, shortDevice } from "../wire";
import { fetchHistory, keyOf, type PillTensor } from "./wire";

const BINS = 500;
/** A loop's body or a restarted program gives one step several pills. */
const MAX_PILLS_OF_A_STEP = 3;
const COLORS = {
  light: { max: "#12703f", mean: "#2560df", min: "#6d2a8f" },
  dark: { max: "#62dd96", mean: "#76a5ff", min: "#cf9bf2" },
};

function Statistics({ moments, first, last }: { moments: readonly Moment[]; first: number; last: number }) {
  const colors = COLORS[theme.value];
  const lines = useMemo<Line[]>(() => {
    const finite = moments.filter(({ health }) => health.size > detail.nonFiniteCount(health));
    return (["max", "mean", "min"] as const).map((label) => ({
      label,
      color: colors[label],
      x: finite.map(({ at }) => at),
      y: finite.map(({ health }) => health[label] ?? Number.NaN),
    }));
  }, [moments, colors]);
  return (
    <>
      <p class="debugger-key">
        {lines.map(({ label, color }) => (
          <span key={label} style={{ color }}>
            {label}
          </span>
        ))}
        of the finite elements. Drag to zoom, double-click to undo.
      </p>
      <Chart
        label="Minimum, mean and maximum"
        lines={lines}
        xName="Step"
        zoom={{ x: first < last ? { min: first, max: last } : undefined }}
        onZoom={({ x }) => {
          steps.value = x;
        }}
      />
    </>
  );
}

function AtStep({ run, tensor, at }: { run: string; tensor: PillTensor; at: number }) {
  const loaded = useLive(
    async (signal) => {
      if (!Number.isSafeInteger(at)) throw new Error("A step is a whole number.");
      return fetchHistory(run, tensor, { buckets: MAX_PILLS_OF_A_STEP, first_step: at, last_step: at }, signal);
    },
    [run, keyOf(tensor), at],
    tensor.count,
  );
  if (loaded.state === "loading") return null;
  if (loaded.state === "failed") return <p role="alert">{loaded.reason}</p>;
  const { count, moments } = loaded.value;
  return (
    <section aria-label="Pill at the step">
      {count === 0 && <p class="rb-muted">It has no pill at this step.</p>}
      {moments.map(({ health, dtype, shape, wall_time }, index) => (
        <div key={index} title={formatTime(wall_time / 1e6)}>
          <detail.HealthPill health={health} />
          <Figures health={health} />
          <span class="rb-muted">
            {dtype.replace("tf.", "")} · {formatShape(shape)}
          </span>
        </div>
      ))}
      {count > moments.length && <p class="rb-muted">These stand for {formatCount(count, "pill")} of this step.</p>}
    </section>
  );
}

export function Detail({ run, tensor }: { run: string; tensor: PillTensor }) {
  const { min: first, max: last } = steps.value ?? { min: tensor.first_step, max: tensor.last_step };
  const span = { buckets: BINS, first_step: steps.value?.min, last_step: steps.value?.max };
  const history = useLive(
    (signal) => fetchHistory(run, tensor, span, signal),
    [run, keyOf(tensor), span],
    tensor.count,
  );
  const usual = tensor.first_bad_step ?? tensor.last_step;
  const at = step.value ? Number(step.value.replaceAll(",", "")) : usual;
  const pick = (next: number) => {
    step.value = `${next}`;
  };

  return (
    <article class="debugger-detail" aria-label={nameOf(tensor)}>
      <header>
        <TailName name={nameOf(tensor)} />
        <span class="rb-muted">
          {shortDevice(tensor.device_name)} · {formatCount(tensor.count, "pill")}
        </span>
      </header>
      <div class="debugger-at-step">
        <TextField label="Step" hint="Shows the pill of exactly this step" usual={`${usual}`} setting={step} />
        <AtStep run={run} tensor={tensor} at={at} />
      </div>
      <View of={history}>
        {({ moments }) => (
          <>
            <PillStrip
              {...{ moments, first, last, pick }}
              until={Math.min(last, tensor.last_step)}
              unit="Step"
              picked={at}
            />
            <p class="debugger-ends">
              <span>{formatInteger(first)}</span>
              <span>{formatInteger(last)}</span>
            </p>
            <Statistics {...{ moments, first, last }} />
          </>
        )}
      </View>
    </article>
  );
}
