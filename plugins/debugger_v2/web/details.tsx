// The current step: its op, where its trouble came from, its tensors, and its place in the code.

import { detail, formatCount, formatInteger, formatTime, useLive, View } from "runboard";
import {
  ask,
  type Dump,
  type Overview,
  type Place,
  type Step,
  type Tensor,
  type Tensors,
  type TimelineName,
} from "./api";
import { Code } from "./code";
import { factsOf, faultsOf, Pill, valuesOf } from "./reading";
import { goTo } from "./settings";
import { mayLackItsBeginning, verdictOf } from "./verdict";

function Jump(props: { timeline: TimelineName; index: number | null | undefined; children: string }) {
  const { timeline, index, children } = props;
  if (typeof index !== "number") return null;
  return (
    <button type="button" class="dump-link" onClick={() => goTo({ timeline, index })}>
      {children}
    </button>
  );
}

function TensorRow({ label, tensor, step }: { label: string; tensor: Tensor; step: Step }) {
  const { name, type, index, health = {} } = tensor;
  const [faults, facts, values] = [health.nan === undefined ? "" : faultsOf(health), factsOf(health), valuesOf(health)];
  const isLink = index !== undefined && index !== step.index;
  return (
    <tr data-alert={health.finite === false}>
      <th scope="row">{label}</th>
      <td title={`${type ?? ""} ${name}`}>
        <div class="dump-tensor">
          {type && <span class="dump-type">{type}</span>}
          {isLink ? (
            <button
              type="button"
              class="rb-name rb-tail dump-link"
              onClick={() => goTo({ timeline: step.timeline, index })}
            >
              <bdi>{name}</bdi>
            </button>
          ) : (
            <span class="rb-name rb-tail">
              <bdi>{name}</bdi>
            </span>
          )}
        </div>
      </td>
      <td>{health.finite !== undefined && <Pill reading={health} />}</td>
      <td class="rb-muted">
        {faults && <strong class="dump-bad">{faults}</strong>}
        {faults && facts && " · "}
        {facts || (health.finite === undefined && "no values recorded")}
        {values && <code>{values}</code>}
      </td>
    </tr>
  );
}

function TensorRows({ title, tensors, step }: { title: string; tensors: Tensors | undefined; step: Step }) {
  if (!tensors?.count) return null;
  const { count, listed } = tensors;
  const isNumbered = title === "Input" || (title === "Output" && count > 1);
  return (
    <tbody aria-label={title}>
      {listed.map((tensor, at) => (
        <TensorRow key={at} label={isNumbered ? `${title} ${at}` : title} {...{ tensor, step }} />
      ))}
      {count > listed.length && (
        <tr>
          <td />
          <td class="rb-muted">and {formatInteger(count - listed.length)} more</td>
        </tr>
      )}
    </tbody>
  );
}

function VerdictLine({ step, overview }: { step: Step; overview: Overview }) {
  const first = overview.first_alert;
  const isFirst = first?.timeline === step.timeline && first.index === step.index;
  const verdict = verdictOf(step, { isFirst, isCut: mayLackItsBeginning(overview[step.timeline]) });
  if (!verdict) return null;
  return (
    <p class="dump-verdict" data-kind={verdict.kind}>
      <strong>{verdict.headline}</strong> {verdict.detail}{" "}
      <Jump timeline={step.timeline} index={verdict.culprit?.index}>
        Follow it back
      </Jump>
      <Jump timeline="graph" index={step.inside?.first_alert}>
        Go to the first alert inside
      </Jump>
    </p>
  );
}

function Op({ step, overview }: { step: Step; overview: Overview }) {
  const { type, name, graphs, device, wall_time, inside } = step;
  const facts = [graphs.join(" › "), device.replace(/^\/job:localhost.*device:/, ""), formatTime(wall_time)];
  const hasSigns = step.outputs.listed.some(({ health }) => health?.zero !== undefined);
  return (
    <section class="dump-pane dump-op" aria-label="Op">
      <h2>
        <strong>{type}</strong> {name}
      </h2>
      <p class="dump-facts">
        <span class="rb-muted">{facts.filter(Boolean).join(" · ")}</span>
        <Jump timeline="graph" index={step.earlier}>
          Previous value
        </Jump>
        <Jump timeline="graph" index={step.later}>
          Next value
        </Jump>
        {inside && inside.end > inside.begin && (
          <Jump timeline="graph" index={inside.begin}>
            {`${formatCount(inside.end - inside.begin, "graph trace")} during this call`}
          </Jump>
        )}
      </p>
      <VerdictLine step={step} overview={overview} />
      {!step.recorded && <p class="rb-muted">The dump has no record of this op yet, so its inputs are not known.</p>}
      <div class="dump-tensors">
        <table>
          <TensorRows title="Input" tensors={step.inputs} step={step} />
          <TensorRows title="Output" tensors={step.outputs} step={step} />
          <TensorRows title="Feeds" tensors={step.consumers} step={step} />
        </table>
      </div>
      {step.outputs.listed.some(({ health }) => health?.nan !== undefined) && <detail.PillLegend signs={hasSigns} />}
    </section>
  );
}

export function Details({ dump, place }: { dump: Dump; place: Place }) {
  const query = { run: dump.run, ...place };
  const step = useLive((signal) => ask<Step>("step", query, signal), query, dump.overview.version);
  return (
    <div class="dump-details">
      <View of={step}>
        {(value) => (
          <>
            <Op step={value} overview={dump.overview} />
            <Code run={dump.run} stack={value.stack} />
          </>
        )}
      </View>
    </div>
  );
}
