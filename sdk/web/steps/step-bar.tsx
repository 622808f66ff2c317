// The controls of the step cursor.

import { useEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { formatIdRanges } from "../data/id-ranges";
import { getJson } from "../data/requests";
import { useLive } from "../data/use-live";
import { formatInteger } from "../format";
import { revisionOf, selectedAttempts } from "../state/runs";
import { stepCursor } from "./cursor";
import { parseStep, StepList, type Stretch } from "./step-list";
import "./steps.css";

const FRAME_MS = 200;
const NO_STEPS = new StepList([]);

/**
 * Slides, steps, plays and types the cursor, over the steps that the selected runs have. `path` is a route made with
 * the SDK's `step_stretches`, `tag` narrows it to some tags' steps, and `notTag` to those of the others.
 */
export function StepBar(props: { path: string; tag?: string | readonly string[]; notTag?: readonly string[] }) {
  const { path, tag, notTag } = props;
  const query = { tag, not_tag: notTag, runs: formatIdRanges(selectedAttempts.value.map((run) => run.id)) };
  const loaded = useLive(
    async (signal) => new StepList(await getJson<Stretch[]>(path, query, signal)),
    [path, query],
    revisionOf(selectedAttempts.value),
  );
  const steps = loaded.state === "ready" ? loaded.value : NO_STEPS;
  const cursor = stepCursor.value;
  const last = steps.length - 1;
  const index = cursor === undefined ? steps.newest : Math.max(steps.countUpTo(cursor) - 1, 0);
  const shown = cursor ?? steps.at(steps.newest);
  // A typed step may lie between two logged ones, and then the one before it is what the cards already show.
  const moveTo = (place: number) => {
    const reached = Math.max(Math.min(place, last), 0);
    stepCursor.value = reached === steps.newest ? undefined : steps.at(reached);
  };
  const [playing, setPlaying] = usePlayer(() => {
    moveTo(index + 1);
    return index + 1 < steps.newest;
  });
  const moveByHand = (place: number) => {
    setPlaying(false);
    moveTo(place);
  };

  return (
    <div class="rb-steps" role="toolbar" aria-label="Step cursor">
      <IconButton
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play through the steps"}
        disabled={last < 1}
        onClick={() => {
          if (!playing && index >= steps.newest) moveTo(0);
          setPlaying(!playing);
        }}
      />
      <IconButton icon="previous" label="Previous step" disabled={index < 1} onClick={() => moveByHand(index - 1)} />
      <input
        type="range"
        aria-label="Step slider"
        aria-valuetext={shown === undefined ? "" : formatInteger(shown)}
        max={Math.max(last, 1)}
        value={last < 1 ? 1 : index}
        disabled={last < 1}
        onInput={(event) => moveByHand(event.currentTarget.valueAsNumber)}
      />
      <IconButton icon="chevron" label="Next step" disabled={index >= last} onClick={() => moveByHand(index + 1)} />
      <StepInput step={shown} />
      <button
        type="button"
        class="rb-quiet"
        title="Follow the newest step as training goes on"
        aria-pressed={cursor === undefined}
        onClick={() => {
          setPlaying(false);
          stepCursor.value = cursor === undefined ? shown : undefined;
        }}
      >
        Latest
      </button>
      {loaded.state === "failed" && <span role="alert">{loaded.reason}</span>}
    </div>
  );
}

/** Calls `advance` until it returns false. A frame lasts until no card is busy, so none is skipped on a slow link. */
function usePlayer(advance: () => boolean) {
  const [playing, setPlaying] = useState(false);
  const latest = useRef(advance);
  latest.current = advance;
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(() => {
      if (!document.querySelector('.rb-card[aria-busy="true"]') && !latest.current()) setPlaying(false);
    }, FRAME_MS);
    return () => clearInterval(timer);
  }, [playing]);
  return [playing, setPlaying] as const;
}

/** What is being typed stays put while new steps arrive. An empty box follows the newest step. */
function StepInput({ step }: { step: bigint | undefined }) {
  const [draft, setDraft] = useState<string>();
  const [refused, setRefused] = useState(false);
  const commit = () => {
    if (draft === undefined) return;
    const typed = parseStep(draft);
    const isFaulty = typed === undefined && draft.trim() !== "";
    setRefused(isFaulty);
    if (isFaulty) return;
    stepCursor.value = typed;
    setDraft(undefined);
  };
  const abandon = () => {
    setDraft(undefined);
    setRefused(false);
  };
  return (
    <label class="rb-field">
      Step
      <input
        class="rb-input rb-number"
        aria-label="Step"
        aria-invalid={refused}
        value={draft ?? (step === undefined ? "" : formatInteger(step))}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && abandon())}
        onBlur={() => {
          commit();
          abandon();
        }}
      />
      {refused && <span role="alert">Type a whole number, such as 1200 or 20k</span>}
    </label>
  );
}
