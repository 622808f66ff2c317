// Hyperparameters and metrics as axes of a plot.

import { formatValue, linearTicks, logTicks, makeScale, sortByName, type Tick } from "runboard";
import { type Columns, hparamOf, hparamsIn, metricOf, type Row, titleOf, type Value } from "./data";

const MAX_HPARAM_AXES = 10;
const MAX_LISTED_NUMBERS = 8;
/** Numbers that span more than this factor, as learning rates do, get a logarithmic axis. */
const LOG_RATIO = 25;

export interface Dimension {
  name: string;
  isMetric: boolean;
  read(row: Row): Value | undefined;
  /** From 0 to 1. NaN for a row that has no value, or none that is finite. */
  placeOf(row: Row): number;
  place(value: Value): number;
  /** The reverse of that, on an axis of numbers. */
  valueAt?(place: number): number;
  /** Their values are places. */
  ticks: Tick[];
}

function categories(values: readonly Value[], isMetric: boolean): Pick<Dimension, "ticks" | "place" | "valueAt"> {
  const names = sortByName(new Set(values.map(String)), String);
  const places = new Map(names.map((name, index) => [name, names.length > 1 ? index / (names.length - 1) : 0.5]));
  return {
    // A metric is here if it has only one value.
    ticks: [...places].map(([name, value]) => ({ label: isMetric ? formatValue(Number(name)) : name, value })),
    place: (value) => places.get(String(value)) ?? Number.NaN,
  };
}

function numbers(values: readonly number[], isMetric: boolean): ReturnType<typeof categories> {
  const distinct = [...new Set(values)].sort((a, b) => a - b);
  const [min = 0, max = 1] = [distinct[0], distinct.at(-1)];
  const log = min > 0 && max / min > LOG_RATIO;
  const scale = makeScale({ min, max }, log);
  const listed = !isMetric && distinct.length <= MAX_LISTED_NUMBERS;
  const ticks = listed
    ? distinct.map((value) => ({ value, label: String(value) }))
    : (log ? logTicks : linearTicks)({ min, max }, 6);
  return {
    ticks: ticks.map(({ value, label }) => ({ label, value: scale.toUnit(value) })),
    place: (value) => scale.toUnit(Number(value)),
    valueAt(place) {
      if (place <= 0 || place >= 1) return place <= 0 ? min : max;
      return Number(scale.fromUnit(place).toPrecision(8));
    },
  };
}

function dimension(name: string, isMetric: boolean, rows: readonly Row[], read: Dimension["read"]): Dimension {
  const values = rows
    .flatMap((row) => read(row) ?? [])
    .filter((value) => typeof value !== "number" || Number.isFinite(value));
  const isNumeric = values.every((value) => typeof value === "number") && new Set(values).size > 1;
  const { ticks, place, valueAt } = isNumeric ? numbers(values as number[], isMetric) : categories(values, isMetric);
  const places = new Map(rows.map((row) => [row, read(row) === undefined ? Number.NaN : place(read(row) ?? "")]));
  return { name, isMetric, read, placeOf: (row) => places.get(row) ?? Number.NaN, place, valueAt, ticks };
}

/** The hyperparameters that differ most or have a brush, and then the metrics. */
export function dimensionsOf(
  rows: readonly Row[],
  columns: Columns,
  metrics: readonly string[],
  brushed: readonly string[],
): Dimension[] {
  const differing = hparamsIn(rows, columns).filter(({ differs }) => differs);
  const widest = [...differing].sort((a, b) => b.spread - a.spread).slice(0, MAX_HPARAM_AXES);
  const shown = differing.filter((each) => widest.includes(each) || brushed.includes(each.name));
  return [
    ...shown.map(({ name }) => dimension(name, false, rows, (row) => hparamOf(row, name))),
    ...metrics.map((metric, index) => dimension(titleOf(metric), true, rows, (row) => metricOf(row, index))),
  ];
}
