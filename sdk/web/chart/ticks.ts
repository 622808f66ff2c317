// Round values along an axis, and labels that tell them apart.

import { formatDuration, formatExponent, formatTime } from "../format";
import type { Range } from "./line";
import { clamp } from "./scale";

export interface Tick {
  value: number;
  label: string;
}

const SUFFIXES = ["", "k", "M", "B", "T"];
const DURATION_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const DECADE_DIVISIONS = [
  [1, 1.5, 2, 3, 4, 5, 7],
  [1, 2, 5],
  [1, 3],
];
const DAY = 86_400;
const MONTH = (365.25 / 12) * DAY;
const DAY_STEPS = [1, 2, 4, 7, 14];
const MONTH_STEPS = [1, 2, 3, 6];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/** Days are counted from 5 January 1970, so that weekly ticks fall on Mondays. */
const FIRST_MONDAY = 4 * DAY;

/** `10 ** exponent` can be a bit off; the parser is exact. */
const decimal = (mantissa: number, exponent: number) => Number(`${mantissa}e${exponent}`);

/** The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
function roundStep(least: number): number {
  const exponent = Math.floor(Math.log10(least));
  return [1, 2, 5].map((factor) => decimal(factor, exponent)).find((step) => step >= least) ?? decimal(1, exponent + 1);
}

function leastStep({ min, max }: Range, count: number): number {
  return max / count - min / count;
}

function multiples({ min, max }: Range, step: number): number[] {
  const first = Math.ceil(min / step);
  const length = clamp(Math.floor(max / step) - first + 1, 0, 100);
  return Array.from({ length }, (_, index) => (first + index) * step || 0);
}

/** `size` chooses the notation, so that an axis can keep to one. */
function label(value: number, digits: number, size: number): string {
  if (value === 0) return "0";
  if (size < 1e-3 || size >= 1e15) return formatExponent(value, digits);
  const power = size >= 1e4 && digits <= 4 ? Math.floor(Math.log10(size) / 3) : 0;
  if (power === 0 && size >= 1e4 && Number.isInteger(value)) return value.toLocaleString("en-US");
  return `${Number((value / 1000 ** power).toPrecision(digits))}${SUFFIXES[power]}`;
}

/** At most about `count` ticks, no closer than `minStep`. */
export function linearTicks(range: Range, count: number, minStep = 0): Tick[] {
  const step = Math.max(roundStep(leastStep(range, count)), minStep);
  const size = Math.max(Math.abs(range.min), Math.abs(range.max));
  const digits = clamp(Math.floor(Math.log10(size)) - Math.floor(Math.log10(step)) + 1, 1, 17);
  return multiples(range, step).map((value) => ({ value, label: label(value, digits, size) }));
}

/** Powers of ten, with more between them where there is room. Under a decade, round values serve better. */
export function logTicks(range: Range, count: number): Tick[] {
  const [low, high] = [Math.log10(range.min), Math.log10(range.max)];
  if (high - low < 1) return linearTicks(range, count);
  const stride = Math.ceil((high - low) / count);
  const factors = DECADE_DIVISIONS.find((each) => each.length * (high - low) <= count + 1) ?? [1];
  return multiples({ min: Math.floor(low), max: high }, stride)
    .flatMap((exponent) => factors.map((factor) => decimal(factor, exponent)))
    .filter((value, index, all) => value >= range.min && value <= range.max && value !== all[index - 1])
    .map((value) => ({ value, label: label(value, 2, value) }));
}

/** Ticks at round seconds, minutes, hours or days. */
export function durationTicks(range: Range, count: number): Tick[] {
  const least = leastStep(range, count);
  const step =
    least < 1
      ? roundStep(least)
      : (DURATION_STEPS.find((each) => each >= least) ?? roundStep(Math.max(least / DAY, 1)) * DAY);
  return multiples(range, step).map((value) => ({
    value,
    label: value === 0 ? "0" : formatDuration(value, 5),
  }));
}

/** The seconds that the local clock is ahead of UTC. A time plus this is a clock reading, which UTC's calendar fits. */
const offsetAt = (time: number) => -60 * new Date(time * 1000).getTimezoneOffset();
const timeOf = (reading: number) => reading - offsetAt(reading - offsetAt(reading));
const dateOf = (reading: number) => new Date(reading * 1000);

/** `period` is the day or the year that the tick lies in. */
interface TimeTick extends Tick {
  period?: string;
}

function clockTick(value: number, withSeconds: boolean): TimeTick {
  const [period, clock = ""] = formatTime(value).split(" ");
  return { value, label: withSeconds ? clock : clock.slice(0, -3), period };
}

function subsecondTicks({ min, max }: Range, step: number): TimeTick[] {
  // Counted from a second nearby, since a double has few digits to spare beside the seconds since 1970.
  const start = Math.floor(min);
  const digits = clamp(-Math.floor(Math.log10(step)), 1, 20);
  return multiples({ min: min - start, max: max - start }, step).map((since) => {
    const [whole, fraction] = since.toFixed(digits).split(".");
    const { label, period } = clockTick(start + Number(whole), true);
    return { value: start + since, label: `${label}.${fraction}`, period };
  });
}

function clockTicks({ min, max }: Range, step: number): TimeTick[] {
  // Each side of a daylight-saving change has its own round times.
  const times = [...new Set([offsetAt(min), offsetAt(max)])].flatMap((offset) =>
    multiples({ min: min + offset, max: max + offset }, step)
      .map((reading) => reading - offset)
      .filter((time) => offsetAt(time) === offset),
  );
  // Where the clock goes back, a round time may come again too soon for its label.
  return times
    .filter((time, index) => time - (times[index - 1] ?? -Infinity) > step / 2)
    .map((time) => clockTick(time, step < 60));
}

function dayTicks({ min, max }: Range, days: number): TimeTick[] {
  const sinceMonday = (time: number) => time + offsetAt(time) - FIRST_MONDAY;
  return multiples({ min: sinceMonday(min), max: sinceMonday(max) }, days * DAY).map((since) => {
    const reading = FIRST_MONDAY + since;
    const date = dateOf(reading);
    const label = `${MONTHS[date.getUTCMonth()]} ${date.getUTCDate()}`;
    return { value: timeOf(reading), label, period: `${date.getUTCFullYear()}` };
  });
}

function monthTicks({ min, max }: Range, months: number): TimeTick[] {
  const monthOf = (time: number) => {
    const date = dateOf(time + offsetAt(time));
    return date.getUTCFullYear() * 12 + date.getUTCMonth();
  };
  return multiples({ min: monthOf(min), max: monthOf(max) }, months).map((count) => {
    const year = Math.floor(count / 12);
    const month = count - year * 12;
    const value = timeOf(new Date(0).setUTCFullYear(year, month) / 1000);
    return months < 12 ? { value, label: `${MONTHS[month]}`, period: `${year}` } : { value, label: `${year}` };
  });
}

function calendarTicks(range: Range, least: number): TimeTick[] {
  if (least <= 0.5) return subsecondTicks(range, roundStep(least));
  const seconds = DURATION_STEPS.find((each) => each >= least);
  if (seconds) return clockTicks(range, seconds);
  const days = DAY_STEPS.find((each) => each * DAY >= least);
  if (days) return dayTicks(range, days);
  const months = MONTH_STEPS.find((each) => each * MONTH >= least);
  return monthTicks(range, months ?? 12 * roundStep(least / (12 * MONTH)));
}

/**
 * Ticks at round local times, for a range of seconds since the epoch. A label's second line gives the date under a
 * time, or the year under a day or a month: at the first tick, and wherever it changes.
 */
export function timeTicks(range: Range, count: number): Tick[] {
  return calendarTicks(range, leastStep(range, count))
    .filter(({ value }) => value >= range.min && value <= range.max)
    .map(({ value, label, period }, index, all) => ({
      value,
      label: period === all[index - 1]?.period ? label : `${label}\n${period}`,
    }));
}
