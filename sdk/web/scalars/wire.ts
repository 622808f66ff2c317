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
  /** How many points it abandoned. */
  superseded: number;
  /** Those, if they were asked for. */
  rows: Rows;
}

/** The points that share their step with one of the line's. */
export interface Spread {
  count: number;
  /** The width of the bins whose extremes the rows are. */
  binWidth: number;
  rows: Rows;
}

/** One run's points for one tag, as far as a chart needs them. */
export interface Series {
  /** How many points the whole main line has. */
  count: number;
  /** The same with those that are off it. */
  total: number;
  /** The wall time from which relative time counts. */
  origin: number;
  rows: Rows;
  restartCount: number;
  /** The latest of `restartCount`. */
  restarts: readonly Restart[];
  spread?: Spread;
  /** Whether its steps mostly repeat or cycle. */
  byOrder: boolean;
}

export interface Update {
  run: number;
  cursor: string;
  /** Absent if nothing changed. Its rows follow the first `keep` of those already held, and its spread's likewise. */
  change?: Series & { keep: number; keepOfSpread: number };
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
  total?: number;
  origin: JsonNumber;
  keep: number;
  restart_count: number;
  restarts: (LineHeader & {
    step: string;
    wall_time: JsonNumber;
    x?: JsonNumber;
    superseded: number;
  })[];
  spread?: LineHeader & { count: number; bucket: number; keep: number };
  by_order?: boolean;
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
      ...(withX && { xs: this.doubles(rows) }),
    };
  }

  doubles(count: number): number[] {
    const values: number[] = [];
    while (values.length < count) values.push(this.#view.getFloat64(this.#advance(8), true));
    return values;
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
  const { series } = reader.header();
  const lines = series.map((header) =>
    header.unchanged
      ? undefined
      : {
          rows: reader.rows(header, smoothed, withX),
          restarts: header.restarts.map((restart) => ({
            step: BigInt(restart.step),
            wallTime: Number(restart.wall_time),
            superseded: restart.superseded,
            rows: reader.rows(restart, false, withX),
            ...(restart.x !== undefined && { x: Number(restart.x) }),
          })),
        },
  );
  // The rest of each series follows the lines of all.
  return series.map((header, index) => {
    const { run, cursor } = header;
    const own = lines[index];
    if (header.unchanged || !own) return { run, cursor };
    for (const { rows } of smoothed ? own.restarts : []) rows.smoothed = reader.doubles(rows.steps.length);
    const { count, total = count, keep, restart_count: restartCount, by_order: byOrder = false, spread } = header;
    const change = {
      ...own,
      ...(spread && {
        spread: { count: spread.count, binWidth: spread.bucket, rows: reader.rows(spread, false, withX) },
      }),
      count,
      total,
      // As fine as the rows' own times, or the first row would lie just off it.
      origin: header.wide ? Number(header.origin) : Math.round(Number(header.origin) * 1e6) / 1e6,
      keep,
      keepOfSpread: spread?.keep ?? 0,
      restartCount,
      byOrder,
    };
    return { run, cursor, change };
  });
}

function continued(held: Rows | undefined, keep: number, added: Rows): Rows {
  if (!held || keep === 0) return added;
  const join = <T>(old: readonly T[], more: readonly T[]) => old.slice(0, keep).concat(more);
  return {
    steps: join(held.steps, added.steps),
    wallTimes: join(held.wallTimes, added.wallTimes),
    values: join(held.values, added.values),
    smoothed: join(held.smoothed, added.smoothed),
    ...(added.xs && { xs: join(held.xs ?? [], added.xs) }),
  };
}

/** The series after an update. It is `held` itself if nothing changed. */
export function applyUpdate(held: Series | undefined, { change }: Update): Series | undefined {
  if (!change) return held;
  const { keep, keepOfSpread, rows, spread, ...rest } = change;
  return {
    ...rest,
    rows: continued(held?.rows, keep, rows),
    ...(spread && { spread: { ...spread, rows: continued(held?.spread?.rows, keepOfSpread, spread.rows) } }),
  };
}
