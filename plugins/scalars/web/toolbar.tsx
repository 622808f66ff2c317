// The controls that apply to every chart.

import { Choice, Toggle } from "runboard";
import { axis, ignoreOutliers, MAX_SMOOTHING, smoothing } from "./settings";

/** The slider's stops crowd towards 1, as the weights that make a difference do. */
const WEIGHTS = [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, MAX_SMOOTHING];

export function Toolbar() {
  return (
    <>
      <div
        class="rb-field"
        title="The weight of a debiased moving average over all points. The raw line stays, faintly."
      >
        <label for="scalars-smoothing">Smoothing</label>
        <input
          id="scalars-smoothing"
          type="range"
          max={WEIGHTS.length - 1}
          value={WEIGHTS.findIndex((weight) => weight >= smoothing.value)}
          aria-valuetext={String(smoothing.value)}
          onInput={(event) => {
            smoothing.value = WEIGHTS[event.currentTarget.valueAsNumber] ?? 0;
          }}
        />
        <input
          class="rb-input rb-number scalars-weight"
          inputMode="decimal"
          aria-label="Smoothing weight"
          value={smoothing.value}
          onChange={({ currentTarget: input }) => {
            const weight = Number(input.value.replace(",", "."));
            if (Number.isFinite(weight)) smoothing.value = Math.min(Math.max(weight, 0), MAX_SMOOTHING);
            input.value = String(smoothing.value);
          }}
        />
      </div>
      <Choice label="X axis" options={{ step: "Step", relative: "Relative", wall: "Wall" }} setting={axis} />
      <Toggle label="Ignore outliers" hint="Fit each y axis to the bulk of the values" setting={ignoreOutliers} />
    </>
  );
}
