// How scalars are charted, as the address keeps it. Every tab that charts them shares these.

import type { Range, Zoom } from "../chart/line";
import { choiceSetting, flagSetting, numberSetting, type Setting, setSetting, setting } from "../state/address";

/** Steps, time, the order of writing, or another scalar. */
export type Axis = "step" | "relative" | "wall" | "order" | `tag:${string}`;

const AXIS_NAMES: Readonly<Record<string, string>> = {
  step: "Step",
  relative: "Relative time",
  wall: "Wall time",
  order: "Order of writing",
};

export const axisTag = (along: Axis) => (along.startsWith("tag:") ? along.slice("tag:".length) : undefined);
export const axisName = (along: Axis) => axisTag(along) ?? AXIS_NAMES[along] ?? along;
export const parseAxis = (text: string) =>
  (text.startsWith("tag:") || Object.hasOwn(AXIS_NAMES, text) ? text : undefined) as Axis | undefined;

export const MAX_SMOOTHING = 0.999;

export const axis = setting<Axis>(
  "scalars.x",
  ([text = ""]) => parseAxis(text) ?? "step",
  (along) => (along === "step" ? [] : [along]),
);
export const smoothing = numberSetting("scalars.smoothing", { initial: 0, min: 0, max: MAX_SMOOTHING });
export const ignoreOutliers = flagSetting("scalars.ignore_outliers");
export const logX = flagSetting("scalars.log_x");
/** The cards that a diverged run does not leave. */
export const wholeTags = setSetting("scalars.whole");
export const groupCenter = choiceSetting("scalars.center", ["mean", "median", "runs"]);
export const groupBand = choiceSetting("scalars.band", ["deviation", "error", "range"]);
/** The cards with a logarithmic y axis. */
export const logTags = setSetting("scalars.log");
/** The cards that leave out what their restarts abandoned. */
export const tagsWithoutAbandoned = setSetting("scalars.hide_abandoned");
/** The cards that keep to steps, although those mostly repeat. */
export const steppedTags = setSetting("scalars.by_step");
/** The cards that go by the order of writing, whatever the others do. */
export const orderedTags = setSetting("scalars.by_order");

function parseRange(min: string | undefined, max: string | undefined): Range | undefined {
  const range = { min: Number.parseFloat(min ?? ""), max: Number.parseFloat(max ?? "") };
  return Number.isFinite(range.min) && Number.isFinite(range.max) && range.min < range.max ? range : undefined;
}

/** A chart's zoom, kept under `key` as `X_MIN,X_MAX`, and then `,Y_MIN,Y_MAX` if y is zoomed too. */
export function zoomSetting(key: string): Setting<Zoom> {
  return setting<Zoom>(
    key,
    ([text = ""]) => {
      const [xMin, xMax, yMin, yMax] = text.split(",");
      return { x: parseRange(xMin, xMax), y: parseRange(yMin, yMax) };
    },
    ({ x, y }) => (x || y ? [[x?.min, x?.max, ...(y ? [y.min, y.max] : [])].join()] : []),
  );
}
