// Whether a step made its NaN or infinity, or was handed it. It claims no more than the dump shows.

import type { Reading, Step, Tensor } from "./api";

export interface Verdict {
  kind: "made" | "passed" | "unknown";
  headline: string;
  detail: string;
  /** The input to follow back. */
  culprit?: Tensor;
}

const isBad = (tensor: Tensor) => tensor.health?.finite === false;
const hasNan = (tensor: Tensor) => (tensor.health?.nan ?? 0) > 0;

function nounOf(reading: Reading | undefined): string {
  if (reading?.nan === undefined) return "a NaN or an infinity";
  return reading.nan > 0 ? "NaN" : "an infinity";
}

/** Arguments and the results of calls may well be floats, yet TensorFlow leaves them untraced. */
function couldHideFault(input: Tensor): boolean {
  return input.health === undefined && (!input.type || input.type.startsWith("Placeholder"));
}

/** Arguments, batches, files and Python's callbacks: their values were computed where the dump does not look. */
function bringsValuesIn(type: string): boolean {
  return /^(Placeholder|_Arg$|_?Recv|_EagerConst$|(MultiDevice)?IteratorGet|OptionalGetValue|QueueDequeue|InfeedDequeue|Restore|Decode|Parse|(Eager)?PyFunc)/.test(
    type,
  );
}

/** By default TensorFlow keeps only the last 1,000 steps of a timeline. */
export const mayLackItsBeginning = (timeline: { size: number }) => timeline.size === 1000;

/** Nothing if the step is not known to be bad. `isFirst`: it is the dump's first alert. `isCut`: earlier steps may be gone. */
export function verdictOf(step: Step, { isFirst, isCut }: { isFirst: boolean; isCut: boolean }): Verdict | undefined {
  const output = step.outputs.listed.find(hasNan) ?? step.outputs.listed.find(isBad);
  if (!output) {
    if (step.inside?.first_alert === undefined) return undefined;
    return { kind: "unknown", headline: "A NaN or an infinity arose during this call.", detail: "" };
  }
  const noun = nounOf(output.health);
  const inputs = step.inputs.listed;

  const culprit = inputs.find(hasNan) ?? inputs.find(isBad);
  if (culprit) {
    const detail = `Input ${inputs.indexOf(culprit)}, ${culprit.name}, already held ${nounOf(culprit.health)}.`;
    const headline =
      hasNan(output) && !hasNan(culprit) ? "This op turned an infinity into NaN." : "It came from an input.";
    return { kind: "passed", headline, detail, culprit };
  }

  const first = isFirst ? " It is the first alert in the dump." : "";
  const unknown = (detail: string): Verdict => ({
    kind: "unknown",
    headline: `This op gave ${noun}.`,
    detail: detail + first,
  });
  if (step.inside) return { kind: "unknown", headline: `This function returned ${noun}.`, detail: first.trim() };
  if (!step.recorded || step.inputs.count > inputs.length) return unknown("Not all of its inputs are known.");
  if (bringsValuesIn(step.type)) {
    const detail = `It arose before this op, which only brings values in: look at the data, or at the caller.${first}`;
    return { kind: "passed", headline: "It came in with the data.", detail };
  }
  if (step.type === "Const") return unknown("The constant held it already.");
  if (/^(ReadVariableOp|ResourceGather)/.test(step.type))
    return unknown("The variable held it already: look at what last updated it.");
  if (!inputs.some((input) => input.health?.finite) && inputs.length > 0) {
    return unknown("The dump has no values for its inputs, so it may have been handed it.");
  }
  const hidden = inputs.findIndex((input) => couldHideFault(input) || (isCut && input.index === undefined));
  if (hidden >= 0) return unknown(`The dump has no values for input ${hidden}, and no other input was bad.`);

  const detail = inputs.length === 0 ? "It has no inputs." : "Every input with recorded values was finite.";
  return { kind: "made", headline: `This op made ${noun}.`, detail: detail + first };
}
