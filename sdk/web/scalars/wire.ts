// Decodes what the `chart` route answers: a JSON header, then each line's rows, column by column.

/** Points of one line, by ascending step. */
export interface Rows {
  /** Bigints if the server sent them wide, as it does when a double might not be exact. */
  steps: readonly (number | bigint)[];
  wallTimes: readonly number[];
  values: readonly number[];
  /** Empty unless smoothing was asked for. */
  smoothed: readonly number[];
  /** Only along an axis that does not follow from the step and the time. */
  xs?: readonly number[];
}

export interface Restart {
  step: bigint;
  wallTime: number;
  /** Only along another scalar. */
  x?: number;
  /** How many points it replaced. None, if the job merely went on in a new file. */
  superseded: number;
  /** If not zero, no job restarted: this one step was written so many more times. */
  repeats: number;
  /** The superseded points, if they were asked for. */
  rows: Rows;
}

/** One run's points for one tag, as far as a chart needs them. */
export interface Series {
  /** How many current points the whole series has. */
  count: number;
  /** The wall time from which relative time counts. */
  origin: number;
  rows: Rows;
  restartCount: number;
  /** The latest of `restartCount`. */
  restarts: readonly Restart[];
}

export interface Update {
  run: number;
  cursor: string;
  /** Absent if nothing changed. Its rows follow the first `keep` of those already held. */
  change?: Series & { keep: number };
}

interface LineHeader {
  rows: number;
  wide: boolean;
}

/** JSON has no NaN or infinity, so those come as strings. */
type JsonNumber = number | string;

interface ChangedHeader extends LineHeader {
  unchanged?: false;
  count: number;
  origin: JsonNumber;
  keep: number;
  restart_count: number;
  restarts: (LineHeader & {
    step: string;
    wall_time: JsonNumber;
    x?: JsonNumber;
    superseded: number;
    repeats: number;
  })[];
}

type SeriesHeader = { run: number; cursor: string } & ({ unchanged: true } | ChangedHeader);

/** Reads little-endian columns in order. Reading past the end throws a RangeError. */
class Reader {
  readonly #view: DataView;
  #offset = 0;

  constructor(body: ArrayBuffer) {
    this.#view = new DataView(body);
  }

  header(): { series: SeriesHeader[] } {
    const length = this.#view.getUint32(this.#advance(4), true);
    return JSON.parse(new TextDecoder().decode(new Uint8Array(this.#view.buffer, this.#advance(length), length)));
  }

  rows({ rows, wide }: LineHeader, smoothed: boolean, withX: boolean): Rows {
    const column = <T>(read: () => T) => {
      const values: T[] = [];
      while (values.length < rows) values.push(read());
      return values;
    };
    const sums = (divisor: number) => {
      let sum = 0;
      return column(() => {
        sum += this.#zigzag();
        return sum / divisor;
      });
    };
    const float = wide
      ? () => this.#view.getFloat64(this.#advance(8), true)
      : () => this.#view.getFloat32(this.#advance(4), true);
    return {
      steps: wide ? column(() => this.#view.getBigInt64(this.#advance(8), true)) : sums(1),
      wallTimes: wide ? column(float) : sums(1e6),
      values: column(float),
      smoothed: smoothed ? column(float) : [],
      ...(withX && { xs: column(() => this.#view.getFloat64(this.#advance(8), true)) }),
    };
  }

  #advance(bytes: number): number {
    this.#offset += bytes;
    return this.#offset - bytes;
  }

  /** By arithmetic, since bit operators stop at 32 bits; and with the sign taken off first, which keeps all 53. */
  #zigzag(): number {
    let byte = this.#view.getUint8(this.#advance(1));
    const negative = byte & 1;
    let size = (byte & 0x7f) >> 1;
    for (let weight = 64; byte & 0x80; weight *= 128) {
      byte = this.#view.getUint8(this.#advance(1));
      size += (byte & 0x7f) * weight;
    }
    return negative ? -size - 1 : size;
  }
}

/** Smoothing adds a column, and so does an axis whose x the server works out. */
export function decodeUpdates(body: ArrayBuffer, smoothed: boolean, withX = false): Update[] {
  const reader = new Reader(body);
  return reader.header().series.map((header) => {
    const { run, cursor } = header;
    if (header.unchanged) return { run, cursor };
    const rows = reader.rows(header, smoothed, withX);
    const restarts = header.restarts.map((restart) => ({
      step: BigInt(restart.step),
      wallTime: Number(restart.wall_time),
      superseded: restart.superseded,
      repeats: restart.repeats,
      rows: reader.rows(restart, false, withX),
      ...(restart.x !== undefined && { x: Number(restart.x) }),
    }));
    const { count, keep, restart_count: restartCount } = header;
    return { run, cursor, change: { count, origin: Number(header.origin), keep, rows, restartCount, restarts } };
  });
}

/** The series after an update. It is `held` itself if nothing changed. */
export function applyUpdate(held: Series | undefined, { change }: Update): Series | undefined {
  if (!change) return held;
  const { keep, rows, ...rest } = change;
  if (!held || keep === 0) return { ...rest, rows };
  const join = <T>(old: readonly T[], added: readonly T[]) => old.slice(0, keep).concat(added);
  return {
    ...rest,
    rows: {
      steps: join(held.rows.steps, rows.steps),
      wallTimes: join(held.rows.wallTimes, rows.wallTimes),
      values: join(held.rows.values, rows.values),
      smoothed: join(held.rows.smoothed, rows.smoothed),
      ...(rows.xs && { xs: join(held.rows.xs ?? [], rows.xs) }),
    },
  };
}
