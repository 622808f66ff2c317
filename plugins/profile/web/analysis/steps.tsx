// The table of every step.

import { type Column, Table, View } from "runboard";
import { inTimeline, Link } from "../link";
import { useProfile } from "../request";
import { timeColumn } from "./columns";
import { type Step, splitColumns } from "./split";

const COLUMNS: Column<Step>[] = [
  {
    title: "Step",
    value: (step) => step.name,
    cell: (step) => <Link to={inTimeline({ window: step.window })}>{step.name}</Link>,
  },
  timeColumn("Start", (step) => step.window[0]),
  timeColumn("Duration", (step) => step.duration_us),
  ...splitColumns<Step>((step) => step),
];

export function StepTable({ run, host }: { run: string; host: string }) {
  return (
    <View of={useProfile<{ rows: Step[] }>("analysis/steps", { run, host })}>
      {({ rows }) => <Table label="Steps" address="profile.steps" rows={rows} columns={COLUMNS} maxRows={12} />}
    </View>
  );
}
