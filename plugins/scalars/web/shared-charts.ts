// Tags that were logged under one name, such as Keras' training and validation loss, share a chart.

import { type Curve, formatIdRanges, parseIdRanges, type TagInfo } from "runboard";

export interface CardOfCurves extends TagInfo {
  curves: readonly Curve[];
}

export const runsOfAll = (curves: readonly Curve[]) =>
  formatIdRanges([
    ...new Set([...new Set(curves.map(({ runs }) => runs))].flatMap((runs) => [...parseIdRanges(runs)])),
  ]);

export function withSharedCharts(tags: readonly TagInfo[]): readonly (TagInfo | CardOfCurves)[] {
  if (!tags.some(({ chart }) => chart)) return tags;
  const charts = new Map<string, TagInfo[]>();
  for (const info of tags) {
    const name = info.chart ?? info.tag;
    const others = charts.get(name) ?? [];
    charts.set(name, info.chart ? [...others, info] : [info, ...others]);
  }
  return [...charts].map(([tag, curves]) => {
    const [first] = curves;
    if (first && curves.length === 1 && !first.chart) return first;
    return { ...first, tag, runs: runsOfAll(curves), curves, aliases: curves.map((curve) => curve.tag) };
  });
}
