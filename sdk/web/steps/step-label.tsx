import { formatInteger, formatTime } from "../format";
import "./steps.css";

/** The step that a card really shows, which is not the cursor's where the run logged nothing at that step. */
export function StepLabel({
  at,
}: {
  at: { step: string; wall_time: number; index: number; count: number; abandoned?: boolean };
}) {
  const place = at.abandoned
    ? "A restart went back over it"
    : `${formatInteger(at.index + 1)} of ${formatInteger(at.count)}`;
  return (
    <span class="rb-step-label rb-number" title={`${place}, written ${formatTime(at.wall_time)}`}>
      step {formatInteger(BigInt(at.step))}
      {at.abandoned && ", abandoned"}
    </span>
  );
}
