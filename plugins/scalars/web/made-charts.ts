// Charts that the user has put together in the page. The address keeps each as a JSON list: title, x axis, tags.

import { type Axis, parseAxis, setting, type TagInfo } from "runboard";
import { type CardOfCurves, runsOfAll } from "./shared-charts";

export interface MadeChart {
  title: string;
  /** Without one, it follows the toolbar's. */
  axis: Axis | undefined;
  tags: readonly string[];
}

export interface MadeCard extends CardOfCurves {
  made: MadeChart;
  allTags: readonly string[];
}

function parse(text: string): MadeChart[] {
  try {
    const [title = "", axis = "", ...tags] = (JSON.parse(text) as unknown[]).map(String);
    return tags.length > 0 ? [{ title, axis: parseAxis(axis), tags }] : [];
  } catch {
    return [];
  }
}

export const madeCharts = setting<readonly MadeChart[]>(
  "scalars.chart",
  (texts) => texts.flatMap(parse),
  (charts) => charts.map(({ title, axis = "", tags }) => JSON.stringify([title, axis, ...tags])),
);

/** `wanted`, with a number after it if a card has that name already. */
export function freeTitle(wanted: string, taken: readonly string[]): string {
  let title = wanted;
  for (let number = 2; taken.includes(title); number++) title = `${wanted} (${number})`;
  return title;
}

export function cardsOf(charts: readonly MadeChart[], tags: readonly TagInfo[]): MadeCard[] {
  const allTags = tags.map(({ tag }) => tag);
  return charts.map((chart) => {
    const curves = chart.tags.flatMap((name) => tags.find(({ tag }) => tag === name) ?? []);
    return { tag: chart.title, group: "Your charts", runs: runsOfAll(curves), made: chart, curves, allTags };
  });
}
