// The run table above the open tab: runs, or the leaderboard of their groups.

import { Choice, IconButton, View } from "runboard";
import { type Columns, type Group, metricsFor, type Row, runsThatCountInGroups, useAnswer, useColumns } from "./data";
import { Leaderboard } from "./leaderboard";
import { RunsTable } from "./runs-table";
import { grouping, tableIsOpen, tableView } from "./settings";
import { Filtered, useBaselineRow } from "./use-rows";

const Switch = () =>
  grouping() ? <Choice label="Rows" options={{ runs: "Runs", groups: "Groups" }} setting={tableView} /> : null;

function Runs({ columns }: { columns: Columns }) {
  const wanted = metricsFor(columns);
  const baseline = useBaselineRow(wanted);
  return (
    <Filtered of={useAnswer<Row>("table", wanted)}>
      {({ items, metrics }) => (
        <RunsTable rows={items} baseline={baseline} metrics={metrics} columns={columns}>
          <Switch />
        </RunsTable>
      )}
    </Filtered>
  );
}

function Groups({ columns }: { columns: Columns }) {
  return (
    <Filtered of={useAnswer<Group>("groups", metricsFor(columns), runsThatCountInGroups, grouping())}>
      {({ items, metrics }) => (
        <Leaderboard groups={items} metrics={metrics} columns={columns}>
          <Switch />
        </Leaderboard>
      )}
    </Filtered>
  );
}

export function TablePanel() {
  const Rows = grouping() && tableView.value === "groups" ? Groups : Runs;
  return (
    <>
      <View of={useColumns()}>{(columns) => <Rows columns={columns} />}</View>
      <IconButton
        icon="close"
        label="Close the run table"
        onClick={() => {
          tableIsOpen.value = false;
        }}
      />
    </>
  );
}
