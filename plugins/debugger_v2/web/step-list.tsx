// The steps of one timeline. Only those near the view are asked for.

import {
  Empty,
  Failed,
  formatInteger,
  Icon,
  Toggle,
  useLayoutEffect,
  useLive,
  useRef,
  useSize,
  useState,
} from "runboard";
import { ask, type Dump, type Place, type Row, type Rows, TIMELINES } from "./api";
import { Pill } from "./reading";
import { alertsOnly, filter, listQuery, moveTo } from "./settings";
import { useLongScroll } from "./use-long-scroll";

const ROW_HEIGHT = 24;
/** Rows are fetched in blocks, with one to spare on either side. */
const BLOCK = 32;

function StepRow({ row, top, place }: { row: Row; top: number; place: Place }) {
  const { index, type, name, slot, health } = row;
  const label = name === undefined ? "" : `${name}${slot ? `:${slot}` : ""}`;
  return (
    <button
      type="button"
      class="dump-row"
      tabIndex={-1}
      style={{ top: `${top}px`, height: `${ROW_HEIGHT}px` }}
      aria-current={index === place.index}
      data-alert={health.finite === false}
      title={`${type} ${label}`}
      onMouseDown={(event) => event.preventDefault()}
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>(".dump-scroller")?.focus();
        moveTo({ timeline: place.timeline, index });
      }}
    >
      <span class="rb-number rb-muted">{formatInteger(index)}</span>
      <span class="rb-name dump-type">{type}</span>
      <span class="rb-name rb-muted rb-tail">
        <bdi>{label}</bdi>
      </span>
      <Pill reading={health} />
    </button>
  );
}

function Scroller({ dump: { run, overview }, place }: { dump: Dump; place: Place }) {
  const scroller = useRef<HTMLElement>(null);
  const { height } = useSize(scroller);
  const query = { run, timeline: place.timeline, ...listQuery() };

  const [total, setTotal] = useState<number>();
  const { offset, spacer, scrollTo, onScroll, onWheel } = useLongScroll(scroller, (total ?? 0) * ROW_HEIGHT, height);
  const begin = Math.max(0, Math.floor(offset / ROW_HEIGHT / BLOCK) - 1) * BLOCK;
  const part = { ...query, begin, count: Math.ceil(height / ROW_HEIGHT) + 3 * BLOCK };
  const rows = useLive((signal) => ask<Rows>("rows", part, signal), part, overview.version);
  useLayoutEffect(() => {
    if (rows.state === "ready") setTotal(rows.value.total);
  }, [rows]);

  const sought = { ...query, index: place.index };
  const found = useLive((signal) => ask<{ position: number } | null>("seek", sought, signal), sought, overview.loading);
  const position = found.state === "ready" && !found.stale ? found.value?.position : undefined;
  useLayoutEffect(() => {
    if (position === undefined || height === 0) return;
    const top = position * ROW_HEIGHT;
    const nearest = Math.min(top - ROW_HEIGHT, Math.max(offset, top + 2 * ROW_HEIGHT - height));
    scrollTo(Math.abs(nearest - offset) > 2 * ROW_HEIGHT ? top - height / 2 : nearest);
  }, [position, height > 0]);

  return (
    <section
      class="dump-scroller"
      ref={scroller}
      aria-label={TIMELINES[place.timeline]}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move through it.
      tabIndex={0}
      style={{ "--digits": formatInteger(overview[place.timeline].size).length }}
      {...{ onScroll, onWheel }}
    >
      {rows.state === "failed" && <Failed reason={rows.reason} retry={rows.retry} />}
      {total === 0 && <Empty title="No step matches" />}
      <div style={{ height: `${spacer}px` }}>
        <div class="dump-window" style={{ height: `${Math.min(height, spacer)}px` }}>
          {rows.state === "ready" &&
            rows.value.rows.map((row, at) => {
              const top = (rows.value.begin + at) * ROW_HEIGHT - Math.round(offset);
              return top > -ROW_HEIGHT && top < height && <StepRow key={row.index} {...{ row, top, place }} />;
            })}
        </div>
      </div>
    </section>
  );
}

export function StepList({ dump, place }: { dump: Dump; place: Place }) {
  return (
    <div class="dump-pane dump-list">
      <header>
        <div class="rb-filter">
          <Icon name="search" />
          <input
            type="search"
            aria-label="Filter by op type or name"
            placeholder="Filter by op type or name"
            spellcheck={false}
            value={filter.value}
            onInput={(event) => {
              filter.value = event.currentTarget.value;
            }}
          />
        </div>
        <Toggle label="Alerts only" hint="Steps that gave a NaN or an infinity" setting={alertsOnly} />
      </header>
      <Scroller key={JSON.stringify([place.timeline, listQuery()])} dump={dump} place={place} />
    </div>
  );
}
