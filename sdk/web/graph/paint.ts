// The drawing's colours. They are plain values and not CSS variables, so that a saved file has them too.

import { formatBytes } from "../format";
import type { Theme } from "../state/palette";
import { formatMicros } from "./captions";
import type { Scene } from "./scene";
import { type Item, MIXED_DEVICES, type Summary } from "./wire";

export type GraphColoring = "structure" | "op" | "device" | "time" | "memory";

export interface Tint {
  fill: string;
  stroke: string;
}

export interface Paint extends Record<"page" | "surface" | "text" | "muted" | "accent" | "danger" | "line", string> {
  tintOf(item: Item): Tint;
  /** What an item cost, when the colours show that. */
  costOf(item: Item): string;
  legend: { label: string; tint: Tint }[];
}

/** Far apart from their neighbours, and without the red that marks a fault. Past these, hues may look alike. */
const HUES = [215, 150, 35, 275, 185, 320, 75, 245, 18, 115];
const hueOf = (number: number) => HUES[number] ?? Math.round(number * 137.5) % 360;

/** Gives out hues in the order they are asked for, and keeps to them, so that opening a group recolours nothing. */
export class Hues {
  readonly #structures = new Map<number | string, number>();
  readonly #ops = new Map<number | string, number>();

  of(structureOrOp: number | string): number {
    const given = typeof structureOrOp === "number" ? this.#structures : this.#ops;
    const hue = given.get(structureOrOp) ?? hueOf(given.size);
    given.set(structureOrOp, hue);
    return hue;
  }
}

export function paintOf(scene: Scene, summary: Summary, coloring: GraphColoring, theme: Theme, hues: Hues): Paint {
  const style = getComputedStyle(document.documentElement);
  const variable = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const dark = theme === "dark";
  const line = dark ? "#6b7585" : "#8f99a8";
  const plain = { fill: variable("surface"), stroke: line };
  const gray = { fill: variable("hover"), stroke: line };
  const tint = (hue: number, depth = 0): Tint => ({
    fill: dark ? `hsl(${hue}, ${36 + depth * 30}%, ${20 + depth * 12}%)` : `hsl(${hue}, 80%, ${92 - depth * 20}%)`,
    stroke: `hsl(${hue}, 45%, ${dark ? 52 : 55}%)`,
  });
  const heat = (share: number) => (share > 0 ? tint(Math.round(48 - 44 * share), share) : plain);
  const neutral = (item: Item) => (item.opens ? gray : plain);

  const paint: Paint = {
    page: variable("page"),
    surface: variable("surface"),
    text: variable("text"),
    muted: variable("muted"),
    accent: variable("accent"),
    danger: variable("danger"),
    line,
    tintOf: (item) => (item.opens && item.kind !== "constants" ? tint(hues.of(item.structure)) : neutral(item)),
    costOf: () => "",
    legend: [{ label: "Groups of one colour are built alike", tint: tint(hueOf(0)) }],
  };
  const leaves = [...scene.nodes.values()].filter((node) => !node.isOpen).map((node) => node.item);
  if (coloring === "op") {
    const ofOp = (op: string) => tint(hues.of(op));
    paint.tintOf = (item) => (item.op ? ofOp(item.op) : neutral(item));
    const ops = [...new Set(leaves.map((item) => item.op))].filter(Boolean).sort();
    paint.legend = ops.map((op) => ({ label: op, tint: ofOp(op) }));
  } else if (coloring === "device") {
    paint.tintOf = ({ device }) => (device >= 0 ? tint(hueOf(device)) : device === MIXED_DEVICES ? gray : plain);
    paint.legend = [
      ...summary.devices.map((label, index) => ({ label, tint: tint(hueOf(index)) })),
      { label: "Several devices", tint: gray },
      { label: "No device", tint: plain },
    ];
  } else if (coloring !== "structure") {
    const cost = (item: Item) => (coloring === "time" ? item.micros : item.bytes);
    const format = coloring === "time" ? formatMicros : formatBytes;
    const most = leaves.reduce((high, item) => Math.max(high, cost(item)), 1);
    paint.tintOf = (item) => heat(Math.min(cost(item) / most, 1));
    paint.costOf = (item) => (cost(item) > 0 ? format(cost(item)) : "");
    paint.legend = [1, 0.5, 0.1, 0].map((share) => ({ label: format(Math.round(most * share)), tint: heat(share) }));
  }
  return paint;
}
