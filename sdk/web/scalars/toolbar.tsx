// The controls that apply to every chart.

import { computed } from "@preact/signals";
import { Toggle } from "../controls/buttons";
import { Choice } from "../controls/choice";
import { Select } from "../controls/fields";
import { Icon } from "../controls/icon";
import { formatInteger } from "../format";
import { runGroups } from "../state/groups";
import { jobs } from "../state/jobs";
import { stepCursor } from "../steps/cursor";
import { AxisMenu } from "./axis-menu";
import { axis, groupBand, groupCenter, ignoreOutliers, logX, MAX_SMOOTHING, smoothing } from "./settings";

/** The slider's stops crowd towards 1, as the weights that make a difference do. */
const WEIGHTS = [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, MAX_SMOOTHING];

const TIMED_AXES = { step: "Step", relative: "Relative", wall: "Wall" };

const hasNoTimes = computed(
  () => jobs.value.length > 0 && jobs.value.every((job) => !job.start_time && job.last_time > 0),
);

/** `tags` are those that may serve as the x axis. */
export function ScalarToolbar({ tags }: { tags: readonly string[] }) {
  return (
    <>
      <div
        class="rb-field"
        title="The weight of a debiased moving average over all points. The raw line stays, faintly."
      >
        <label for="rb-smoothing">Smoothing</label>
        <input
          id="rb-smoothing"
          type="range"
          max={WEIGHTS.length - 1}
          value={WEIGHTS.findIndex((weight) => weight >= smoothing.value)}
          aria-valuetext={String(smoothing.value)}
          onInput={(event) => {
            smoothing.value = WEIGHTS[event.currentTarget.valueAsNumber] ?? 0;
          }}
        />
        <input
          class="rb-input rb-number rb-scalars-weight"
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
      <Choice label="X axis" options={hasNoTimes.value ? { step: "Step" } : TIMED_AXES} setting={axis} />
      <AxisMenu fixed={["order"]} tags={tags} setting={axis} otherwise="Another axis" />
      <Toggle label="Log x" hint="A logarithmic x axis" setting={logX} />
      <Toggle label="Ignore outliers" hint="Fit each y axis to the bulk of the values" setting={ignoreOutliers} />
      {runGroups.value.length > 0 && <GroupControls />}
      {stepCursor.value !== undefined && (
        <button
          type="button"
          class="rb-button"
          title="Remove the step cursor"
          onClick={() => {
            stepCursor.value = undefined;
          }}
        >
          Step {formatInteger(stepCursor.value)}
          <Icon name="close" />
        </button>
      )}
    </>
  );
}

const BANDS = [
  ["deviation", "Deviation"],
  ["error", "Standard error"],
  ["range", "Min to max"],
] as const;

function GroupControls() {
  return (
    <>
      <Choice label="Groups" options={{ mean: "Mean", median: "Median", runs: "Each run" }} setting={groupCenter} />
      {groupCenter.value !== "runs" && <Select label="Band" options={BANDS} setting={groupBand} />}
    </>
  );
}
