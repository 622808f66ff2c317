// Charts that the user has put together in the page. The address keeps each as a JSON list: title, x axis, tags.

import { type Axis, addressWith, detail, redirect, setting, type TagInfo } from "runboard";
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
    return tags.length > 0 ? [{ title, axis: detail.parseAxis(axis), tags }] : [];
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

/** Moves what the address has about a chart, such as its pin and its zoom, to its new title. */
export function carryOver(title: string, renamed: string): void {
  const address = new URLSearchParams(addressWith({}).slice(1));
  const changes: Record<string, string[]> = {};
  for (const key of address.keys()) {
    const values = address.getAll(key);
    if (key.startsWith("scalars.zoom.") && key.endsWith(`.${title}`)) {
      changes[key] = [];
      changes[key.slice(0, -title.length) + renamed] = values;
    } else if (/^scalars\.(pin|full|log|whole|hide_abandoned|by_step|by_order)$/.test(key)) {
      changes[key] = values.map((value) => (value === title ? renamed : value));
    }
  }
  redirect(changes);
}

export function cardsOf(charts: readonly MadeChart[], tags: readonly TagInfo[]): MadeCard[] {
  const allTags = tags.map(({ tag }) => tag);
  return charts.map((chart) => {
    const curves = chart.tags.flatMap((name) => tags.find(({ tag }) => tag === name) ?? []);
    const { is_less_better } = curves[0] ?? {};
    return {
      is_less_better,
      tag: chart.title,
      group: "Your charts",
      runs: runsOfAll(curves),
      made: chart,
      curves,
      allTags,
    };
  });
}
