// The way to a place in the logs: that chart at full size, about that step, with nothing that could hide it.

import { type AddressChanges, type Place, setSetting } from "runboard";

const LEAST_REACH = 10;

/** The settings that list cards. */
const LISTS = ["scalars.hide_abandoned", "scalars.by_order", "scalars.log"];

export function locate({ tag, step }: Place): AddressChanges {
  if (!tag) return { tab: "scalars", "scalars.full": undefined, "scalars.tags": undefined };
  const reach = Math.max(Math.round(Math.abs(step ?? 0) / 10), LEAST_REACH);
  const hasStep = typeof step === "number";
  return {
    ...Object.fromEntries(LISTS.map((key) => [key, [...setSetting(key).value].filter((card) => card !== tag)])),
    tab: "scalars",
    step: hasStep ? BigInt(Math.round(step)).toString() : undefined,
    "scalars.full": tag,
    "scalars.x": undefined,
    "scalars.center": "runs",
    "scalars.smoothing": undefined,
    "scalars.log_x": undefined,
    "scalars.ignore_outliers": undefined,
    [`scalars.zoom.step.${tag}`]: hasStep ? `${step - reach},${step + reach}` : undefined,
  };
}
