// What the server refuses, and what it could not read: folders, files, plugins and damaged records.

import { describeDamage, formatCount, formatInteger, Icon, jobs, type Run, server, useState } from "runboard";
import { PluginsLink } from "./plugins-page";
import { page } from "./tabs";

/** More problems than this are collapsed into one line. */
const MAX_EXPANDED = 2;
const MAX_LISTED = 500;

export function Notices() {
  // The page of plugins says the same, at more length.
  const problems = server.problems.value.filter(({ kind }) => kind !== "plugin" || page.value !== "plugins");
  const damaged = jobs.value.filter((run) => run.damage_count > 0);
  const messages = problems.map((problem) => problem.message);
  return (
    <div class="notices" role="status">
      {server.refusal.value && (
        <p class="notice">
          <Icon name="warning" />
          The page is no longer updated: {server.refusal.value}
        </p>
      )}
      {problems.length > MAX_EXPANDED ? (
        <Collapsed
          summary={`${formatCount(problems.length, problems.every(({ kind }) => kind === "skipped") ? "unread file" : "problem")}. ${messages[0]}`}
          lines={() => messages}
          total={problems.length}
        />
      ) : (
        problems.map(({ kind, message }) => (
          <p key={message} class={`notice notice-${kind}`}>
            <Icon name={kind === "waiting" || kind === "skipped" ? "info" : "warning"} />
            {kind === "waiting" ? `${message} Waiting for it.` : message}
            {kind === "plugin" && <PluginsLink>Details</PluginsLink>}
          </p>
        ))
      )}
      {damaged.length > 0 && <DamageReport damaged={damaged} />}
    </div>
  );
}

function DamageReport({ damaged }: { damaged: readonly Run[] }) {
  const total = damaged.reduce((sum, run) => sum + run.damage_count, 0);
  const where = damaged.length === 1 ? `run ${damaged[0]?.name}` : formatCount(damaged.length, "run");
  const lines = () => damaged.flatMap((run) => run.damage).map(describeDamage);
  return (
    <Collapsed
      summary={`Skipped ${formatCount(total, "damaged part")} of the logs in ${where}. The rest is shown.`}
      lines={lines}
      total={total}
    />
  );
}

/** A notice whose details are made only when it is opened. There may be fewer `lines` than `total`. */
function Collapsed({ summary, lines, total }: { summary: string; lines(): readonly string[]; total: number }) {
  const [open, setOpen] = useState(false);
  const listed = open ? lines().slice(0, MAX_LISTED) : [];
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="notice">
        <Icon name="warning" />
        <span class="rb-name">{summary}</span>
        <u>{open ? "Hide" : "Details"}</u>
      </summary>
      <ul>
        {listed.map((line) => (
          <li key={line}>{line}</li>
        ))}
        {open && total > listed.length && <li>and {formatInteger(total - listed.length)} more</li>}
      </ul>
    </details>
  );
}
