// Spans of time, and how times are written. All are in nanoseconds.

export interface Span {
  from: number;
  to: number;
}

const LEAST_LENGTH = 20;
/** Far from zero a double is coarse, and a window must stay many of its steps long. */
const LEAST_RELATIVE_LENGTH = 2 ** -44;
const MARGIN = 0.01;

export const lengthOf = ({ from, to }: Span) => to - from;
export const timeAt = (span: Span, fraction: number) => span.from + lengthOf(span) * fraction;
export const fractionOf = (span: Span, time: number) => (time - span.from) / lengthOf(span);
export const between = (a: number, b: number): Span => ({ from: Math.min(a, b), to: Math.max(a, b) });
export const shifted = ({ from, to }: Span, by: number): Span => ({ from: from + by, to: to + by });
export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

export function centered(time: number, length: number): Span {
  return { from: time - length / 2, to: time + length / 2 };
}

export function around(spans: readonly Span[]): Span {
  return { from: Math.min(...spans.map(({ from }) => from)), to: Math.max(...spans.map(({ to }) => to)) };
}

const leastLengthAt = (time: number) => Math.max(LEAST_LENGTH, Math.abs(time) * LEAST_RELATIVE_LENGTH);

/** With room on each side: `margin` of its length. */
export function padded(span: Span, margin = MARGIN): Span {
  return centered(timeAt(span, 0.5), Math.max(lengthOf(span) * (1 + 2 * margin), leastLengthAt(span.from)));
}

/** The nearest span that lies within `bounds` and is long enough to draw. */
export function confined(span: Span, bounds: Span): Span {
  const length = Math.min(Math.max(lengthOf(span), leastLengthAt(span.from)), lengthOf(bounds));
  const from = clamp(span.from, bounds.from, bounds.to - length);
  return { from, to: from + length };
}

/** `factor` times as long, while the time at `fraction` stays where it is. */
export function zoomed(span: Span, factor: number, fraction: number): Span {
  const length = Math.max(lengthOf(span) * factor, leastLengthAt(span.from));
  const from = timeAt(span, fraction) - length * fraction;
  return { from, to: from + length };
}

const UNITS = [
  ["d", 86_400e9],
  ["h", 3600e9],
  ["s", 1e9],
  ["ms", 1e6],
  ["µs", 1e3],
  ["ns", 1],
] as const;

const unitOf = (time: number) => UNITS.find(([, size]) => Math.abs(time) >= size) ?? UNITS[5];

/** To four digits: `12.35 ms`. */
export function formatLength(time: number): string {
  const [unit, size] = unitOf(time);
  return `${Number((time / size).toPrecision(4))} ${unit}`;
}

/** With every digit down to `step`, and in seconds at most: `1.204 350 s`. */
export function formatMoment(time: number, step = 1, magnitude = time): string {
  if (time === 0) return "0";
  const [unit, size] = unitOf(Math.min(Math.abs(magnitude), 1e9));
  const decimals = clamp(Math.round(Math.log10(size)) - Math.floor(Math.log10(step) + 1e-9), 0, 9);
  const [whole, fraction] = (time / size).toFixed(decimals).split(".");
  return `${whole}${fraction ? `.${fraction.replace(/\d{3}(?=\d)/g, "$&\u202f")}` : ""} ${unit}`;
}

/** At most `count` round times, with their labels. */
export function ticksOf(span: Span, count: number): { time: number; label: string }[] {
  const least = Math.max(lengthOf(span) / Math.max(count, 1), 1);
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  const first = Math.floor(span.from / step);
  const magnitude = Math.max(Math.abs(span.from), Math.abs(span.to));
  return Array.from({ length: Math.floor(span.to / step) - first + 1 }, (_, index) => {
    const time = (first + index) * step;
    return { time, label: formatMoment(time, step, magnitude) };
  });
}

/** Reads `FROM,TO` in microseconds. */
export function parseSpan(text = ""): Span | undefined {
  const [from = Number.NaN, to = Number.NaN] = text.split(",").map((micros) => Number.parseFloat(micros) * 1000);
  return Number.isFinite(to - from) ? between(from, to) : undefined;
}

/** In microseconds, to the nanosecond or a small part of a pixel. */
export function formatSpan(span: Span): string {
  const decimals = lengthOf(span) < 1e5 ? 7 : 3;
  return [span.from, span.to].map((time) => Number((time / 1000).toFixed(decimals))).join();
}
