// A brush keeps the runs that have certain values, so it means the same however the axes are scaled.

import { batch, type Range, setting } from "runboard";
import { hparamOf, type Row } from "./data";
import type { Dimension } from "./dimensions";

/** Numbers in a range, or values by their text. */
export type Brush = Range | readonly string[];

function parseBrush(text: string): [string, Brush][] {
  try {
    const [name, ...values]: unknown[] = JSON.parse(text);
    const [min, max] = values;
    if (typeof name !== "string") return [];
    return [[name, typeof min === "number" && typeof max === "number" ? { min, max } : values.map(String)]];
  } catch {
    return [];
  }
}

/** By the column's name. */
export const brushes = setting<ReadonlyMap<string, Brush>>(
  "hparams.keep",
  (texts) => new Map(texts.flatMap(parseBrush)),
  (all) =>
    [...all].map(([name, brush]) => JSON.stringify([name, ...("min" in brush ? [brush.min, brush.max] : brush)])),
);

function keeps(brush: Brush, value: unknown): boolean {
  if (!("min" in brush)) return value !== undefined && brush.includes(String(value));
  return typeof value === "number" && value >= brush.min && value <= brush.max;
}

/** A hyperparameter on which the rows agree has no axis, but its brush still counts. */
export function isBrushed(row: Row, dimensions: readonly Dimension[], hparams: readonly string[]): boolean {
  return [...brushes.value].every(([name, brush]) => {
    const dimension = dimensions.find((each) => each.name === name);
    if (dimension) return keeps(brush, dimension.read(row));
    return !hparams.includes(name) || keeps(brush, hparamOf(row, name));
  });
}

/** The brush for a stretch of the axis, whose places go from 0 to 1. */
export function brushOver({ valueAt, read, placeOf }: Dimension, rows: readonly Row[], places: Range): Brush {
  if (valueAt) return { min: valueAt(places.min), max: valueAt(places.max) };
  const inside = rows.filter((row) => placeOf(row) >= places.min && placeOf(row) <= places.max);
  return [...new Set(inside.map((row) => String(read(row))))];
}

/** Where a brush lies on the axis, if anywhere. */
export function placesOf(brush: Brush, dimension: Dimension, rows: readonly Row[]): Range | undefined {
  const { valueAt, place, read, placeOf } = dimension;
  if (valueAt && "min" in brush) {
    const [min, max] = [Math.max(brush.min, valueAt(0)), Math.min(brush.max, valueAt(1))];
    return min <= max ? { min: place(min), max: place(max) } : undefined;
  }
  const places = rows.filter((row) => keeps(brush, read(row))).map(placeOf);
  return places.length > 0 ? { min: Math.min(...places), max: Math.max(...places) } : undefined;
}

/** Views that 1.0 saved have brushes as shares of their axes, along with the filter that gives those axes. */
const shares = setting<readonly string[]>(
  "hparams.brush",
  (texts) => texts,
  (texts) => texts,
);

export function migrateBrushes(dimensions: readonly Dimension[], rows: readonly Row[]): void {
  const migrated = new Map(brushes.value);
  const unknown = shares.value.filter((text) => {
    const [, min, max, name] = /^([\d.]+),([\d.]+),(.*)$/s.exec(text) ?? [];
    const dimension = dimensions.find((each) => each.name === name);
    if (dimension) migrated.set(dimension.name, brushOver(dimension, rows, { min: Number(min), max: Number(max) }));
    return !dimension;
  });
  if (unknown.length === shares.value.length) return;
  batch(() => {
    brushes.value = migrated;
    shares.value = unknown;
  });
}

export const hasBrushesToMigrate = () => shares.value.length > 0;
