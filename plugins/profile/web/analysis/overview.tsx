// Where the time of a step goes, and what to do about it.

import { type AddressChanges, Choice, choiceSetting, Empty, formatCount, formatInteger, Icon, View } from "runboard";
import { formatMicros, formatShare } from "../format";
import { inTimeline, Link } from "../link";
import { useProfile } from "../request";
import type { ViewProps } from "../settings";
import { OpLink } from "./columns";
import type { OpRow } from "./ops";
import { Figure, Figures, Meter, Panel, Sheet } from "./parts";
import { PARTS, type Split, SplitBar, type Step } from "./split";
import { StepChart } from "./step-chart";
import { StepTable } from "./steps";

interface Advice {
  topic: "loading" | "copying" | "communication" | "copy_waits" | "idle" | "between_steps" | "slow_step";
  finding: string;
  remedy: string;
}

/** A device has the parts of its time. A track of a trace without ops has not. */
type Use = { name: string; busy_us: number } & (Split | { duration_us: number });

interface Summary {
  basis: "accelerator" | "host" | "none";
  step_count: number;
  /** At the end, with next to no work in the trace. They are in no figure. */
  unfinished_steps: number;
  trace_us: number;
  event_count: number;
  median_step_us: number;
  mean: Split;
  slowest_step?: Step;
  steps_per_bar: number;
  bars: Step[];
  utilization: Use[];
  are_ops: boolean;
  top_by: "self_us" | "launched_us";
  top_ops: (OpRow & { share: number })[];
  advice: Advice[];
}

const stepsAs = choiceSetting("profile.steps", ["chart", "table"]);

function Headline({ summary }: { summary: Summary }) {
  const { basis, step_count, mean, median_step_us, trace_us, event_count } = summary;
  return (
    <Figures>
      {step_count > 0 && (
        <Figure label="Mean step" value={formatMicros(mean.duration_us)}>
          {formatCount(step_count, "step")}
          {step_count > 2 && `, median ${formatMicros(median_step_us)}`}
        </Figure>
      )}
      {step_count === 0 && basis !== "none" && (
        <Figure label="First work to last" value={formatMicros(mean.duration_us)}>
          of {formatMicros(trace_us)} traced
        </Figure>
      )}
      {basis === "none" ? (
        <>
          <Figure label="Traced" value={formatMicros(trace_us)} />
          <Figure label="Events" value={formatInteger(event_count)} />
        </>
      ) : (
        PARTS.map(({ key, title, ...look }) => (
          <Figure key={key} label={title} value={formatShare(mean[key] / mean.duration_us)} {...look}>
            {mean[key] > 0 && formatMicros(mean[key])}
          </Figure>
        ))
      )}
    </Figures>
  );
}

/** Where to look next. */
function leadOf({ topic }: Advice, { slowest_step }: Summary, hosts: readonly string[]): [string, AddressChanges] {
  if (topic === "loading") return ["Input pipeline", { "profile.view": "input" }];
  if (topic === "communication" && hosts.length > 1) return ["Ranks", { "profile.view": "ranks" }];
  if (topic === "copy_waits") return ["Ops", { "profile.view": "ops", "profile.ops.filter": "copy-done" }];
  if (topic === "copying") return ["Timeline", inTimeline({ search: "HtoD|H2D" })];
  return ["Timeline", inTimeline({ window: topic === "slow_step" ? slowest_step?.window : undefined })];
}

function Findings({ summary, hosts }: { summary: Summary; hosts: readonly string[] }) {
  const { advice, basis, step_count } = summary;
  return (
    <ul class="analysis-advice" aria-label="Advice">
      {advice.map((each) => {
        const [title, to] = leadOf(each, summary, hosts);
        return (
          <li key={each.topic} data-tone="warning">
            <Icon name="warning" />
            <p>
              <strong>{each.finding}</strong> {each.remedy} <Link to={to}>{title}</Link>
            </p>
          </li>
        );
      })}
      {advice.length === 0 && basis !== "none" && (
        <li data-tone="good">
          <Icon name="check" />
          <p>
            <strong>No large share goes to input, communication or idling.</strong> To go faster, begin with the top
            ops.
          </p>
        </li>
      )}
      {basis === "none" && (
        <li>
          <Icon name="info" />
          <p>No event of this trace is known to be an op or a kernel, so its time is not split into parts.</p>
        </li>
      )}
      {basis !== "none" && step_count === 0 && (
        <li>
          <Icon name="info" />
          <p>
            No steps are marked. Mark them with PyTorch's <code>profiler.step()</code> under a schedule, JAX's{" "}
            <code>StepTraceAnnotation</code> or TensorFlow's <code>Trace("train", step_num=n, _r=1)</code>.
          </p>
        </li>
      )}
    </ul>
  );
}

function Steps({ summary, ...profile }: { summary: Summary; run: string; host: string }) {
  const { bars, steps_per_bar } = summary;
  const isChart = stepsAs.value === "chart";
  const aside = (
    <>
      {summary.unfinished_steps > 0 && <p>Without {formatCount(summary.unfinished_steps, "empty step")} at the end.</p>}
      {isChart && steps_per_bar > 1 && <p>Each bar is the slowest of {formatCount(steps_per_bar, "step")}.</p>}
      <Choice label="Steps as" options={{ chart: "Chart", table: "Table" }} setting={stepsAs} />
    </>
  );
  return (
    <Panel title="Step times" aside={aside}>
      {isChart ? <StepChart steps={bars} /> : <StepTable {...profile} />}
    </Panel>
  );
}

function Utilisation({ summary: { basis, utilization } }: { summary: Summary }) {
  return (
    <Panel title={basis === "none" ? "Busiest tracks" : "Utilisation"} aside={<p>Share of the time at work</p>}>
      <ul class="analysis-list" data-bars={basis !== "none"}>
        {utilization.map((use, index) => (
          <li key={index}>
            <span class="rb-name" title={use.name}>
              {use.name}
            </span>
            {"idle_us" in use ? <SplitBar split={use} /> : <span class="rb-number">{formatMicros(use.busy_us)}</span>}
            {"idle_us" in use ? (
              <span class="rb-number">{formatShare(use.busy_us / use.duration_us)}</span>
            ) : (
              <Meter share={use.busy_us / use.duration_us} />
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function TopOps({ summary: { are_ops, top_by, top_ops } }: { summary: Summary }) {
  const place = top_ops[0]?.device === "device" ? " on the accelerator" : are_ops ? " on the host" : "";
  const aside = (
    <p>
      {top_by === "launched_us" ? "By the accelerator's time that they launch" : `By self time${place}`} ·{" "}
      <Link to={{ "profile.view": "ops" }}>All</Link>
    </p>
  );
  return (
    <Panel title={are_ops ? "Top ops" : "Top events"} aside={aside}>
      <ul class="analysis-list">
        {top_ops.map((op, index) => (
          <li key={index}>
            <span class="rb-name" title={op.name}>
              <OpLink name={op.name} category={op.category} isOp={are_ops} />
            </span>
            <span class="rb-number">{formatMicros(op[top_by])}</span>
            <Meter share={op.share} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Overview({ run, host, hosts }: ViewProps) {
  return (
    <View of={useProfile<Summary>("analysis/overview", { run, host })}>
      {(summary) =>
        summary.event_count === 0 ? (
          <Empty title="This trace has no events">Profile while the program is at work, or for longer.</Empty>
        ) : (
          <Sheet>
            <Headline summary={summary} />
            <Findings summary={summary} hosts={hosts} />
            {summary.step_count > 0 && <Steps summary={summary} run={run} host={host} />}
            <div class="analysis-pair">
              {summary.top_ops.length > 0 && <TopOps summary={summary} />}
              {summary.utilization.length > 0 && <Utilisation summary={summary} />}
            </div>
          </Sheet>
        )
      }
    </View>
  );
}
