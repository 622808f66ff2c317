// Numbers and times as the page writes them: the same in every locale, since they get pasted into code.

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** A step or a count, exactly: `13,337`. */
export function formatInteger(value: number | bigint): string {
  return grouped.format(value);
}

/** A count with its noun: `1 run`, `2,000 runs`. */
export function formatCount(count: number, noun: string): string {
  return `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A logged value to at most `digits` significant digits: `1.0372`, `3e-4`, `NaN`, `-∞`. */
export function formatValue(value: number, digits = 5): string {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e9)) return formatExponent(value, digits);
  return size >= 10 ** digits ? formatInteger(value) : String(Number(value.toPrecision(digits)));
}

/** Scientific notation with nothing spare: `2.5e-7`, `1e12`. */
export function formatExponent(value: number, digits: number): string {
  return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
}

const TIME_UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

/** Seconds in their largest `parts` units: `1h 23m`, `45.2s`. */
export function formatDuration(seconds: number, parts = 2): string {
  if (seconds < 0) return `-${formatDuration(-seconds, parts)}`;
  if (!(seconds >= 60 && seconds < 1e12)) return `${formatValue(seconds, parts + 1)}s`;
  const words = [];
  let rest = Math.round(seconds * 1000) / 1000;
  const largest = TIME_UNITS.findIndex(([, length]) => rest >= length);
  for (const [unit, length] of TIME_UNITS.slice(largest, largest + parts)) {
    // Only a caller that leaves room for more than the seconds sees their fraction.
    const count = length === 1 && parts > TIME_UNITS.length ? Number(rest.toFixed(3)) : Math.floor(rest / length);
    if (count > 0) words.push(`${count}${unit}`);
    rest -= count * length;
  }
  return words.join(" ");
}

/** Seconds since the epoch as local time: `2023-11-14 22:13:20`. */
export function formatTime(seconds: number): string {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  const local = new Date((seconds - offset) * 1000);
  if (Number.isNaN(local.getTime())) return formatValue(seconds);
  return local.toISOString().slice(0, -5).replace("T", " ");
}

/** A size in decimal units: `82.4 MB`. */
export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), units.length - 1);
  return `${formatValue(rounded / 1000 ** power, 3)} ${units[power]}`;
}
