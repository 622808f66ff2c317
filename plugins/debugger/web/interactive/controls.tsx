// Step, Continue and Pause, and where the program stands.

import { type ComponentChildren, detail, formatCount, type Parameters, useState } from "runboard";
import { Figures, Picker } from "../fields";
import { pane, select } from "../settings";
import { countsOf, nameOf, type Session, type Status, type Tensor } from "../wire";
import { pause, resume, step } from "./commands";
import { describeRun } from "./runs";

const GOALS = {
  runs: "for a number of runs",
  nan_or_inf: "until NaN or ∞",
  nan: "until NaN",
  inf: "until ∞",
  max: "until the max is",
  min: "until the min is",
  range: "until max − min is",
  mean: "until the mean is",
  std: "until the deviation is",
};
type Goal = keyof typeof GOALS;
const WITHOUT_THRESHOLD: readonly Goal[] = ["runs", "nan_or_inf", "nan", "inf"];

const SUBJECTS = { gated: "in a ticked tensor", all: "in any tensor", selected: "in the selected tensor" };
type Subject = keyof typeof SUBJECTS;

function ContinueForm({ session, selected }: { session: Session; selected: Tensor | undefined }) {
  const [goal, setGoal] = useState<Goal>("runs");
  const [comparison, setComparison] = useState<"above" | "below">("above");
  const [wanted, setSubject] = useState<Subject>("gated");
  // Only what a gate lets through can be tested.
  const subjects: Subject[] = session.gates.length === 0 ? ["all"] : ["gated", "all"];
  if (selected && session.gates.some((gate) => nameOf(gate) === nameOf(selected))) subjects.push("selected");
  const subject = subjects.includes(wanted) ? wanted : (subjects[0] as Subject);
  const hasThreshold = !WITHOUT_THRESHOLD.includes(goal);

  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    const numbers = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Parameters;
    const condition = {
      until: goal,
      comparison: hasThreshold ? comparison : undefined,
      everywhere: subject === "all" ? 1 : undefined,
      watch_key: subject === "selected" ? selected?.watch_key : undefined,
    };
    void resume(goal === "runs" ? numbers : { ...numbers, ...condition });
  };

  return (
    <form class="debugger-continue" onSubmit={onSubmit}>
      <button type="submit" class="rb-button">
        Continue
      </button>
      <Picker
        label="How far"
        value={goal}
        options={Object.keys(GOALS) as Goal[]}
        nameOf={(option) => GOALS[option]}
        pick={setGoal}
      />
      {goal === "runs" && (
        <input class="rb-input" type="number" name="runs" aria-label="Runs" min={1} defaultValue="1" required />
      )}
      {hasThreshold && (
        <Picker label="Comparison" value={comparison} options={["above", "below"]} pick={setComparison} />
      )}
      {hasThreshold && (
        <input class="rb-input" type="number" name="threshold" aria-label="Threshold" step="any" required />
      )}
      {goal !== "runs" && (
        <Picker
          label="Tensors to test"
          value={subject}
          options={subjects}
          nameOf={(option) => SUBJECTS[option]}
          pick={setSubject}
        />
      )}
    </form>
  );
}

export function Controls(props: { session: Session; selected: Tensor | undefined; children: ComponentChildren }) {
  const { session, selected, children } = props;
  const { stop, continuing } = session;
  // Step is never `disabled`, so that it keeps the focus while Enter steps on.
  return (
    <div class="debugger-bar">
      <button
        type="button"
        class="rb-button debugger-primary"
        title="Break on every tensor, and continue until one holds a NaN or an infinity"
        onClick={() => resume({ until: "nan_or_inf", everywhere: 1 })}
      >
        Find the first NaN or ∞
      </button>
      <button
        type="button"
        class="rb-button debugger-step"
        aria-disabled={!stop && !continuing}
        title={continuing ? "Stop at the next run or ticked tensor" : "Go on to the next run or ticked tensor"}
        onClick={() => {
          if (continuing) pause();
          else if (stop) step(stop);
        }}
      >
        {continuing ? "Pause" : "Step"}
      </button>
      <ContinueForm session={session} selected={selected} />
      {children}
    </div>
  );
}

function Place({ status, session, tensors }: { status: Status; session: Session; tensors: readonly Tensor[] }) {
  const { stop, continuing } = session;
  if (continuing) {
    const left = continuing.runs_left === null ? "" : `, ${formatCount(continuing.runs_left, "run")} left`;
    return <span>{`Continuing ${continuing.description}${left}`}</span>;
  }
  if (!stop) return <span>{status.open_streams > 0 ? "Running" : "Waiting for the program's next run"}</span>;
  if (stop.kind === "run") return <span class="rb-name">Stopped before a run of {describeRun(stop.run_key)}</span>;
  const pill = tensors.find((tensor) => tensor.pos === stop.pos)?.pill;
  return (
    <>
      <span>Stopped at a {stop.kind} on </span>
      <button
        type="button"
        class="debugger-link rb-name"
        title="Show its value"
        onClick={() => {
          select(stop);
          pane.value = "values";
        }}
      >
        {nameOf(stop)}
      </button>
      {pill && <detail.HealthPill health={countsOf(pill)} />}
      {pill && <Figures health={countsOf(pill)} />}
    </>
  );
}

export function Position(props: { status: Status; session: Session; tensors: readonly Tensor[] }) {
  const { stop, waiting } = props.session;
  return (
    <div class="debugger-position" role="status" aria-label="Position" data-pos={stop?.pos}>
      <Place {...props} />
      {waiting > 1 && <span class="rb-muted">{formatCount(waiting - 1, "other run")} held</span>}
    </div>
  );
}
