// What the events in the selected area add up to, by name, over all of its hosts.

import { type Column, formatCount, formatIdRanges, formatInteger, Table, useLive, useMemo, View } from "runboard";
import { Link } from "../link";
import { fetchProfile } from "../request";
import { type Arrangement, bandsBetween } from "./arrange";
import type { Camera } from "./camera";
import { Drawer } from "./drawer";
import { type Lane, localTime } from "./scene";
import { type Area, lighting } from "./settings";
import { formatLength, lengthOf } from "./time";
import type { Total, WireTotals } from "./wire";

function timeColumn(title: string, timeOf: (row: Total) => number, hint: string): Column<Total> {
  const cell = (row: Total) => formatLength(timeOf(row));
  return { title, hint, cell, numeric: true, unit: "µs", value: (row) => timeOf(row) / 1000 };
}

const COLUMNS: readonly Column<Total>[] = [
  { title: "Name", value: ({ name }) => name, cell: ({ name }) => <Link to={lighting(name)}>{name}</Link> },
  { title: "Count", numeric: true, value: ({ count }) => count, cell: ({ count }) => formatInteger(count) },
  timeColumn("Total", ({ total }) => total, "Only the time inside the area counts"),
  timeColumn("Self", ({ self }) => self, "Without the events directly below"),
  timeColumn("Mean", ({ total, count }) => total / count, "Total by count"),
];

function merged(answers: readonly WireTotals[]): WireTotals {
  const byName = new Map<string, Total>();
  for (const { name, count, total, self } of answers.flatMap(({ rows }) => rows)) {
    const sum = byName.get(name) ?? { count: 0, total: 0, self: 0 };
    byName.set(name, { name, count: sum.count + count, total: sum.total + total, self: sum.self + self });
  }
  return {
    count: answers.reduce((sum, { count }) => sum + count, 0),
    omitted_names: Math.max(0, ...answers.map(({ omitted_names }) => omitted_names)),
    rows: [...byName.values()],
  };
}

function tracksIn(arrangement: Arrangement, { edges }: Area): Lane[] {
  const lanes = bandsBetween(arrangement, edges).flatMap((band) => (band.type === "lane" ? [band.lane] : []));
  return lanes.filter(({ type }) => type === "track");
}

export function AreaPanel({ camera, arrangement, area }: { camera: Camera; arrangement: Arrangement; area: Area }) {
  const tracks = useMemo(() => tracksIn(arrangement, area), [arrangement, area]);
  const questions = camera.scene.sources.map((source) => ({
    run: source.run,
    host: source.host,
    from: localTime(source, area.span.from),
    to: localTime(source, area.span.to),
    lanes: formatIdRanges(tracks.filter((lane) => lane.source === source).map(({ id }) => id)),
  }));
  const totals = useLive(
    (signal) =>
      Promise.all(questions.map((each) => fetchProfile<WireTotals>("timeline/totals", each, signal))).then(merged),
    questions,
    camera.scene,
  );
  const events = totals.state === "ready" && !totals.stale ? `: ${formatCount(totals.value.count, "event")}` : "";
  return (
    <Drawer
      title={`${formatLength(lengthOf(area.span))} of ${formatCount(tracks.length, "track")}${events}`}
      onZoom={() => camera.focus(area.span)}
    >
      <View of={totals}>
        {({ rows, omitted_names }) => (
          <Table label="Totals" rows={rows} columns={COLUMNS} address="profile.totals" initialSort="-Self">
            {omitted_names > 0 && (
              <span class="rb-muted">{formatCount(omitted_names, "name")} with less self time left out</span>
            )}
          </Table>
        )}
      </View>
    </Drawer>
  );
}
