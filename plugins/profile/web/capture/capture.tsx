// The button that captures a profile from a running program, and its dialog.

import { formatValue, Icon, type Parameters, pollJson, reasonOf, useEffect, useRef, useState } from "runboard";
import { Fields } from "./fields";
import "./capture.css";

interface Captured {
  run: string | null;
  result: string;
  warnings: string[];
}

interface Running {
  state: "running";
  delay: number;
  duration: number;
}

type Status = { state: "idle" } | Running | { state: "failed" | "partial"; words: string };

const TICK_MS = 100;

/** The server says nothing until it is done, so this goes by the clock. */
function Countdown({ delay, duration }: Running) {
  const [elapsed, setElapsed] = useState(0);
  useEffect(() => {
    const began = performance.now();
    const timer = setInterval(() => setElapsed(performance.now() - began), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const total = delay + duration;
  const recording = elapsed < total ? "Recording…" : "Waiting for the profile…";
  return (
    <div class="capture-progress" role="status">
      {elapsed < delay ? `Starting in ${formatValue(Math.ceil((delay - elapsed) / 1000))} s…` : recording}
      {elapsed < total ? <progress value={elapsed} max={total} /> : <progress />}
    </div>
  );
}

function queryOf(form: HTMLFormElement): Parameters {
  const fields = [...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("[name]")];
  const isCheckbox = (field: Element): field is HTMLInputElement => field.matches("[type=checkbox]");
  return Object.fromEntries(fields.map((field) => [field.name, isCheckbox(field) ? `${field.checked}` : field.value]));
}

export function CaptureButton({ onCaptured }: { onCaptured(run: string): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const form = useRef<HTMLFormElement>(null);
  const request = useRef<AbortController | undefined>(undefined);
  const [status, setStatus] = useState<Status>({ state: "idle" });
  const isRunning = status.state === "running";

  // Hanging up is what ends the capture on the server.
  const cancel = () => {
    request.current?.abort();
    setStatus({ state: "idle" });
  };
  useEffect(() => () => request.current?.abort(), []);

  // Not on the form's submit event, which a sandboxed frame may forbid.
  const start = async (event: Event) => {
    event.preventDefault();
    if (isRunning || !form.current?.reportValidity()) return;
    const query = queryOf(form.current);
    request.current = new AbortController();
    const { signal } = request.current;
    setStatus({ state: "running", delay: Number(query.delay), duration: Number(query.duration) });
    try {
      const { run, result, warnings } = await pollJson<Captured>("data/plugin/profile/capture_profile", query, signal);
      if (warnings.length > 0 || run === null) setStatus({ state: "partial", words: result });
      else dialog.current?.close();
      if (run !== null) onCaptured(run);
    } catch (error) {
      if (!signal.aborted) setStatus({ state: "failed", words: reasonOf(error) });
    }
  };

  return (
    <>
      <button type="button" class="rb-button" onClick={() => dialog.current?.showModal()}>
        Capture
      </button>
      <dialog class="capture" ref={dialog} aria-label="Capture a profile" onClose={cancel}>
        <form ref={form}>
          <h2>Capture a profile</h2>
          <fieldset disabled={isRunning}>
            <Fields />
          </fieldset>
          {isRunning && <Countdown {...status} />}
          {"words" in status && (
            <p class={`capture-outcome capture-${status.state}`} role="alert">
              <Icon name="warning" />
              {status.words}
            </p>
          )}
          <footer>
            <button type="button" class="rb-button" onClick={isRunning ? cancel : () => dialog.current?.close()}>
              {isRunning ? "Cancel" : "Close"}
            </button>
            <button type="submit" class="rb-button capture-start" disabled={isRunning} onClick={start}>
              Start
            </button>
          </footer>
        </form>
      </dialog>
    </>
  );
}
