// One job's page. Plugins give it its sections.

import {
  addressOf,
  addressWith,
  baselineRun,
  detail,
  Empty,
  formatDuration,
  formatTime,
  Icon,
  type JobSection,
  jobs,
  Loading,
  type Run,
  runColors,
  Swatch,
  server,
} from "runboard";
import "./job-page.css";

function timesOf({ start_time: start, last_time: last }: Pick<Run, "start_time" | "last_time">): string {
  if (start > 0) return `Started ${formatTime(start)}, and logged for ${formatDuration(last - start)}`;
  return last > 0 ? `Last written ${formatTime(last)}` : "";
}

function Attempts({ job }: { job: Run }) {
  return (
    <ol class="job-attempts">
      {(job.attempts ?? [job]).map((attempt) => (
        <li key={attempt.name}>
          <a href={addressOf({ run: attempt.name })}>{timesOf(attempt) || "No points yet"}</a>
        </li>
      ))}
    </ol>
  );
}

const ATTEMPTS: JobSection = { title: "Attempts", order: 40, Content: Attempts };

export function JobPage({ name }: { name: string }) {
  const job = jobs.value.find((each) => each.name === name);
  const back = (
    <a class="rb-button" href={addressWith({ job: undefined })}>
      <Icon name="close" />
      Close
    </a>
  );
  if (!job)
    return server.instance.value && !server.loading.value ? (
      <Empty title={`There is no job ${name}`}>{back}</Empty>
    ) : (
      <Loading />
    );
  const sections = [ATTEMPTS, ...detail.askExtensions(({ jobSections }) => jobSections)].sort(
    (a, b) => a.order - b.order,
  );
  const label = detail.jobDescriptions.value.get(name)?.label;
  const isBaseline = baselineRun.value === name;
  return (
    <article class="job-page" aria-label={name}>
      <header>
        <Swatch color={runColors.value.get(name)} />
        <div>
          <h2>{label || name}</h2>
          <p class="rb-muted">{[label && name, timesOf(job)].filter(Boolean).join(" · ")}</p>
        </div>
        <a class="rb-button" href={addressOf({ run: name })}>
          Its charts
        </a>
        <button
          type="button"
          class="rb-button"
          onClick={() => {
            baselineRun.value = isBaseline ? "" : name;
          }}
        >
          {isBaseline ? "Stop using as baseline" : "Use as baseline"}
        </button>
        {back}
      </header>
      <div>
        {sections.map(({ title, Content }) => (
          <section key={`${name}\n${title}`} aria-label={title}>
            <h3>{title}</h3>
            <detail.ExtensionGuard name={title}>
              <Content job={job} />
            </detail.ExtensionGuard>
          </section>
        ))}
      </div>
    </article>
  );
}
