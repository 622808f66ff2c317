// A row for each group, with the mean, spread and count of each metric.

import {
  annotations,
  attempts,
  type Column,
  type ComponentChildren,
  formatInteger,
  formatValue,
  groupColors,
  Icon,
  parseIdRanges,
  Swatch,
  Table,
  useMemo,
} from "runboard";
import { type Columns, type Group, hasSeriousFinding, lessIsBetter, titleOf } from "./data";
import { sortedByBest, widthFor } from "./runs-table";
import { SeriousSign } from "./serious-sign";
import { ConditionInput, MetricMenu, SelectTop } from "./table-tools";

function Count({ count = 0, nonfinite = [] }: Partial<Group["results"][number]>) {
  const warning = `Left out, since its value is not finite: ${nonfinite.join(", ")}`;
  return (
    <span class="hparams-count">
      {nonfinite.length > 0 && (
        <span class="hparams-bad" role="img" title={warning} aria-label={warning}>
          <Icon name="warning" />
        </span>
      )}
      {formatInteger(count)}
    </span>
  );
}

function columnsOf(groups: readonly Group[], metrics: readonly string[]): Column<Group>[] {
  const members = runsOf(groups);
  const membersOf = new Map(groups.map((group, index) => [group, members[index] ?? []]));
  const seriousShare = new Map(
    [...membersOf].map(([group, runs]) => [group, runs.filter(hasSeriousFinding).length / group.size]),
  );
  const results = metrics.flatMap((metric, index): Column<Group>[] => {
    const title = titleOf(metric);
    const deviation = ({ results }: Group) => results[index]?.deviation;
    return [
      {
        title,
        hint: `The mean of ${title}`,
        value: ({ results }) => results[index]?.mean,
        numeric: true,
        smallestFirst: lessIsBetter(metric),
        penalty: (group) => seriousShare.get(group) ?? 0,
        width: widthFor([title], 56),
      },
      {
        title: `${title} deviation`,
        heading: "Spread",
        hint: "The sample standard deviation",
        value: deviation,
        cell: (group) => (deviation(group) === undefined ? "–" : `± ${formatValue(deviation(group) ?? 0, 3)}`),
        numeric: true,
        smallestFirst: true,
      },
      {
        title: `${title} count`,
        heading: "n",
        hint: "How many runs have a finite value",
        value: ({ results }) => results[index]?.count,
        cell: ({ results }) => <Count {...results[index]} />,
        numeric: true,
        width: 56,
      },
    ];
  });
  const cell = (group: Group) => (
    <span class="hparams-run">
      <Swatch color={groupColors.value.get(group.name)} />
      <span class="rb-name">{group.name}</span>
      <SeriousSign runs={membersOf.get(group) ?? []} />
    </span>
  );
  const width = widthFor(
    groups.map(({ name }) => name),
    76,
  );
  return [
    { title: "Group", value: ({ name }) => name, cell, width },
    { title: "Runs", value: ({ size }) => size, numeric: true, width: 64 },
    ...results,
  ];
}

function runsOf(groups: readonly Group[]): string[][] {
  const names = new Map(attempts.peek().map(({ id, name }) => [id, name]));
  return groups.map((group) => [...parseIdRanges(group.runs)].flatMap((id) => names.get(id) ?? []));
}

export function Leaderboard(props: {
  groups: readonly Group[];
  metrics: readonly string[];
  columns: Columns;
  children: ComponentChildren;
}) {
  const { groups, metrics, columns } = props;
  return (
    <Table
      label="Leaderboard"
      address="leaderboard"
      rows={groups}
      columns={useMemo(() => columnsOf(groups, metrics), [groups, metrics, annotations.all.value])}
      initialSort={sortedByBest(metrics)}
      runOf={({ name }) => name}
      filter={
        <>
          {props.children}
          <ConditionInput />
        </>
      }
    >
      {(shown) => (
        <>
          <MetricMenu columns={columns} />
          <SelectTop runsOfRows={() => runsOf(shown)} />
        </>
      )}
    </Table>
  );
}
