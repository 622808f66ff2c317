// The dashboard's view, as the address keeps it.

import {
  choiceSetting,
  flagSetting,
  numberSetting,
  type Range,
  type Setting,
  setSetting,
  setting,
  type Zoom,
} from "runboard";

export type Axis = "step" | "relative" | "wall";

export const MAX_SMOOTHING = 0.999;

export const axis = choiceSetting<Axis>("scalars.x", ["step", "relative", "wall"]);
export const smoothing = numberSetting("scalars.smoothing", { initial: 0, min: 0, max: MAX_SMOOTHING });
export const ignoreOutliers = flagSetting("scalars.ignore_outliers");
/** The tags with a logarithmic y axis. */
export const logTags = setSetting("scalars.log");
/** The tags that show the points their restarts superseded. */
export const supersededTags = setSetting("scalars.superseded");

function parseRange(min: string | undefined, max: string | undefined): Range | undefined {
  const range = { min: Number.parseFloat(min ?? ""), max: Number.parseFloat(max ?? "") };
  return Number.isFinite(range.min) && Number.isFinite(range.max) && range.min < range.max ? range : undefined;
}

/** A tag's zoom along one kind of x axis: `X_MIN,X_MAX`, then `,Y_MIN,Y_MAX` if y is zoomed too. */
export function zoomSetting(tag: string, along: Axis): Setting<Zoom> {
  return setting<Zoom>(
    `scalars.zoom.${along}.${tag}`,
    ([text = ""]) => {
      const [xMin, xMax, yMin, yMax] = text.split(",");
      return { x: parseRange(xMin, xMax), y: parseRange(yMin, yMax) };
    },
    ({ x, y }) => (x || y ? [[x?.min, x?.max, ...(y ? [y.min, y.max] : [])].join()] : []),
  );
}
