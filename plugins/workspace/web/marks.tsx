// Marking a step of a job.

import { detail, labelsOf, Select, stepCursor, type TagInfo, useRunsOf, useSignal, useState } from "runboard";
import { entriesOf, useChanges } from "./state";

export function MarkForm({ job, onDone }: { job: string; onDone?(): void }) {
  const { fault, set } = useChanges();
  const [step, setStep] = useState(stepCursor.value?.toString() ?? "");
  const [text, setText] = useState("");
  const parsed = detail.parseStep(step);
  const isReady = parsed !== undefined && text.trim() !== "";
  const mark = async () => {
    const key = `${parsed}:${job}`;
    const all = [entriesOf("marks").get(key), text.trim()].filter(Boolean).join("; ");
    if (!isReady || !(await set("marks", key, all))) return;
    setText("");
    onDone?.();
  };
  return (
    <>
      <div class="rb-row">
        <input
          class="rb-input workspace-step"
          aria-label="Step to mark"
          placeholder="Step"
          value={step}
          onInput={(event) => setStep(event.currentTarget.value)}
        />
        <input
          class="rb-input workspace-wide"
          aria-label="Text of the mark"
          placeholder="What happened there"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && mark()}
        />
        <button type="button" class="rb-button" disabled={!isReady} onClick={mark}>
          Mark
        </button>
      </div>
      {step.trim() !== "" && parsed === undefined && <p role="alert">Type a whole number, such as 1200 or 20k</p>}
      {fault && <p role="alert">{fault}</p>}
    </>
  );
}

/** For one of the jobs on a card. */
export function MarkMenu({ info, close }: { info: TagInfo; close(): void }) {
  const names = useRunsOf(info).flatMap(({ name, earlier }) => (earlier ? [] : name));
  const job = useSignal(names[0] ?? "");
  const labels = labelsOf(names);
  return (
    <div class="rb-form workspace-form workspace-menu">
      <Select label="Job" options={names.map((name, index) => [name, labels[index] ?? name] as const)} setting={job} />
      {job.value && <MarkForm job={job.value} onDone={close} />}
    </div>
  );
}
