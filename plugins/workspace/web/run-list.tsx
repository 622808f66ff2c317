// Where the page shows what people have added, and lets them add more.

import { type ChartMark, type Column, Icon, type JobDescription, type JobSection, Menu, type TagInfo } from "runboard";
import { MarkMenu } from "./marks";
import { Notes } from "./notes";
import { SavedViews } from "./saved-views";
import { entriesOf, marksOf, tagsIn, useFollowing } from "./state";
import "./workspace.css";

const MAX_MARK_LENGTH = 40;

export function HeaderTools() {
  useFollowing();
  return (
    <Menu
      label="Saved views"
      look="rb-quiet"
      face={
        <>
          <Icon name="bookmark" /> Views
        </>
      }
    >
      {(close) => <SavedViews close={close} />}
    </Menu>
  );
}

export function describeJobs(): JobDescription[] {
  return [
    ...[...entriesOf("labels")].flatMap(([job, label]) => (label.trim() ? { job, label: label.trim() } : [])),
    ...[...entriesOf("tags")].map(([job, tags]) => ({ job, tags: tagsIn(tags) })),
    ...[...entriesOf("archived").keys()].map((job) => ({ job, archived: true })),
  ];
}

export const jobSections: JobSection[] = [{ title: "Notes", order: 50, Content: Notes }];

export function runColumns(): Column<string>[] {
  const columns = [
    ["Tags", entriesOf("tags"), 140],
    ["Note", entriesOf("notes"), 220],
  ] as const;
  return columns.flatMap(([title, texts, width]) =>
    texts.size > 0 ? { title, width, value: (job: string) => texts.get(job) } : [],
  );
}

export function chartMarks(run: string): ChartMark[] {
  return marksOf(run).map(({ step, text }) => ({
    step,
    label: text.length > MAX_MARK_LENGTH ? `${text.slice(0, MAX_MARK_LENGTH)}…` : text,
  }));
}

export function CardActions({ tab, info }: { tab: string; info: TagInfo }) {
  if (tab !== "scalars" || info.runs === "" || info.members) return null;
  return (
    <Menu label="Mark a step" look="rb-quiet" face={<Icon name="flag" />}>
      {(close) => <MarkMenu info={info} close={close} />}
    </Menu>
  );
}
