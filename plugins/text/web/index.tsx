// The text dashboard: a card for each tag and run at the step cursor, and a search through all steps.

import {
  attempts,
  CheckedInput,
  Choice,
  detail,
  mountComponent,
  Select,
  SummaryCards,
  selectedAttempts,
} from "runboard";
import { Matches } from "./matches";
import { mode, otherRun, otherStep, words } from "./settings";
import { TextCard } from "./text-card";
import "./text.css";

const EXAMPLES = {
  PyTorch: `writer.add_text("sample", generated, step)`,
  Keras: `with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.text("sample", generated, step)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_text("sample", generated, step)`,
};

function checkStep(text: string): void {
  if (text.trim() && detail.parseStep(text) === undefined) throw new Error("Type a whole number, such as 1200 or 20k");
}

function Toolbar() {
  return (
    <>
      <CheckedInput label="Search the text" placeholder="Search all steps" setting={words} />
      <Choice label="View" options={{ markdown: "Markdown", raw: "Raw", diff: "Difference" }} setting={mode} />
      {mode.value === "diff" && (
        <>
          <Select
            label="From"
            options={[["", "The same run"], ...attempts.value.map(({ name }) => [name, name] as const)]}
            setting={otherRun}
          />
          <CheckedInput
            label="From step"
            placeholder={otherRun.value ? "At the same step" : "At the step before"}
            setting={otherStep}
            check={checkStep}
          />
        </>
      )}
    </>
  );
}

export const mount = mountComponent(() => (
  <div class="text-tab">
    <div>
      <SummaryCards name="text" noun="texts" examples={EXAMPLES} perRun stepped toolbar={<Toolbar />}>
        {(info, place) => <TextCard info={info} place={place} />}
      </SummaryCards>
    </div>
    {words.value && <Matches label="Matches" runs={selectedAttempts.value} words={words.value} />}
  </div>
));
