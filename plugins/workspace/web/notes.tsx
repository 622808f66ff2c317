// A job's name, tags, note and marks, on its page.

import { formatInteger, IconButton, type Run, showing, Toggle, useEffect, useRef, useState } from "runboard";
import { MarkForm } from "./marks";
import { entriesOf, marksOf, type Section, sendLast, useChanges } from "./state";

const SAVING_INTERVAL_MS = 500;

/** What is typed is saved as it is typed, and on leaving. Until it has been, it stays, whatever others change. */
function Field(props: { label: string; placeholder: string; section: Section; job: string; isLong?: boolean }) {
  const { label, placeholder, section, job } = props;
  const { fault, set } = useChanges();
  const stored = entriesOf(section).get(job) ?? "";
  const [draft, setDraft] = useState<string>();
  const unsent = useRef<string>(undefined);
  const latest = useRef("");
  const sending = useRef(Promise.resolve());
  const send = () => {
    const text = unsent.current;
    if (text === undefined) return;
    unsent.current = undefined;
    sending.current = sending.current.then(async () => {
      if (await set(section, job, text)) setDraft((now) => (now === text ? undefined : now));
      else if (latest.current === text) unsent.current = text;
    });
  };
  useEffect(() => {
    // This also tries again what the server has refused or missed.
    const timer = setInterval(send, SAVING_INTERVAL_MS);
    const sendOnLeaving = () => unsent.current !== undefined && sendLast(section, job, unsent.current);
    addEventListener("pagehide", sendOnLeaving);
    return () => {
      clearInterval(timer);
      removeEventListener("pagehide", sendOnLeaving);
      send();
    };
  }, []);
  const attributes = {
    class: "rb-input",
    "aria-label": label,
    placeholder,
    value: draft ?? stored,
    onBlur: send,
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      unsent.current = currentTarget.value;
      latest.current = currentTarget.value;
      setDraft(currentTarget.value);
    },
  };
  return (
    <>
      <div class="rb-field">
        <span class="rb-muted">{label}</span>
        {props.isLong ? <textarea {...attributes} /> : <input {...attributes} />}
      </div>
      {fault && <p role="alert">{fault}</p>}
    </>
  );
}

export function Notes({ job: { name } }: { job: Run }) {
  const { fault, set } = useChanges();
  const isArchived = entriesOf("archived").has(name);
  return (
    <div class="rb-form workspace-form workspace-notes">
      <Field label="Name" placeholder={name} section="labels" job={name} />
      <Field label="Tags" placeholder="With commas between them" section="tags" job={name} />
      <Field label="Note" placeholder="What was tried, and what came of it" section="notes" job={name} isLong />
      <Toggle
        label="Archived"
        hint="Keeps it out of the run list and the charts. Its logs stay as they are."
        setting={showing(isArchived, (isOn) => set("archived", name, isOn ? "1" : ""))}
      />
      {marksOf(name).map(({ key, step, text }) => (
        <div key={key} class="rb-row">
          <span>{`Step ${formatInteger(step)}: ${text}`}</span>
          <IconButton icon="close" label={`Remove the mark at step ${step}`} onClick={() => set("marks", key, "")} />
        </div>
      ))}
      <MarkForm job={name} />
      {fault && <p role="alert">{fault}</p>}
    </div>
  );
}
