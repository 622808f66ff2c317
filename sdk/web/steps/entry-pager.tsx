import { useLayoutEffect, useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { formatInteger, formatTime } from "../format";
import { type AtCursor, chooseEntry } from "./cursor";
import "./steps.css";

/** More entries than this also get a slider. */
const FEW = 6;

/** Leafs through the entries that a run has at the step shown. It draws nothing where there is only one. */
export function EntryPager({ tag, at, compact }: { tag: string; at: AtCursor<unknown>; compact?: boolean }) {
  // It runs ahead of the answers, so that quick clicks and a dragged slider are not thrown back.
  const [wanted, setWanted] = useState<number>();
  const hasArrived = wanted === at.entry;
  useLayoutEffect(() => setWanted(undefined), [at.step]);
  useLayoutEffect(() => {
    if (hasArrived) setWanted(undefined);
  }, [hasArrived]);
  if (!(at.entries > 1)) return null;
  const entry = Math.min(wanted ?? at.entry, at.entries - 1);
  const choose = (next: number) => {
    setWanted(next);
    chooseEntry(tag, at, next);
  };
  const place = `${formatInteger(entry + 1)} of ${formatInteger(at.entries)}`;
  return (
    <div class="rb-entries" role="toolbar" aria-label="Entries at this step">
      <IconButton icon="previous" label="Previous entry" disabled={entry === 0} onClick={() => choose(entry - 1)} />
      <span class="rb-number" title={`Written ${formatTime(at.wall_time)}`}>
        {compact ? place : `${place} at this step`}
      </span>
      <IconButton
        icon="chevron"
        label="Next entry"
        disabled={entry === at.entries - 1}
        onClick={() => choose(entry + 1)}
      />
      {at.entries > FEW && !compact && (
        <input
          type="range"
          aria-label="Entry"
          aria-valuetext={place}
          max={at.entries - 1}
          value={entry}
          onInput={(event) => choose(event.currentTarget.valueAsNumber)}
        />
      )}
    </div>
  );
}
