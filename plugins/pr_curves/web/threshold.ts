// The threshold whose figures are shown. A curve has figures only at the thresholds that were logged.

import { computed, numberSetting, signal, useEffect } from "runboard";

export const wantedThreshold = numberSetting("pr_curves.threshold", { initial: 0.5, min: 0, max: 1 });

/** How many thresholds the curves of each card on screen have. */
const countsByTag = signal<ReadonlyMap<string, readonly number[]>>(new Map());

/** Among `count` thresholds, evenly spread from 0 to 1. */
export const nearestThreshold = (wanted: number, count: number) =>
  count > 1 ? Math.round(wanted * (count - 1)) / (count - 1) : 0;

/** The logged one that is nearest to the slider's, in the curves that have the most. */
export const threshold = computed(() => {
  const counts = [...countsByTag.value.values()].flat();
  return counts.length > 0 ? nearestThreshold(wantedThreshold.value, Math.max(...counts)) : wantedThreshold.value;
});

export function useThresholdCounts(tag: string, all: readonly number[]): void {
  const counts = [...new Set(all)];
  const publish = (own: readonly number[]) => {
    countsByTag.value = new Map(countsByTag.peek()).set(tag, own);
  };
  useEffect(() => {
    publish(counts);
    return () => publish([]);
  }, [tag, counts.join()]);
}
