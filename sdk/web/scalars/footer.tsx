// What stands under a chart of scalars: the legend, and the buttons for the points that are off the main line.

import { CardButton } from "../cards/card";
import { Legend, type LegendEntry, MAX_ENTRIES } from "../cards/legend";
import { formatCount } from "../format";
import { tagsWithoutAbandoned } from "./settings";
import type { Summary } from "./summary";
import { valueText } from "./summary-table";
import type { Drawn } from "./use-curves";

/** "attempt 2", for an earlier attempt that follows its run. */
function briefName(label: string, before: readonly { label: string }[]): string | undefined {
  const [, run, attempt] = /^(.*) \((attempt \d+)\)$/.exec(label) ?? [];
  return attempt && before.some((entry) => entry.label === run) ? attempt : undefined;
}

function nounOf({ hasDashes, tagCount, groups }: Drawn, hasLatest: boolean): string {
  if (tagCount > 1) return hasDashes ? "line" : "tag";
  if (groups.length > 0) return "group";
  return hasLatest ? "run" : "attempt";
}

interface Props {
  tag: string;
  drawn: Drawn;
  /** One for each of `drawn.singles`. */
  summaries: readonly Summary[];
  byOrder: boolean;
  /** Absent where every chart goes by the order of writing. */
  toggleOrder: (() => void) | undefined;
}

export function Footer({ tag, drawn, summaries, byOrder, toggleOrder }: Props) {
  const groups = drawn.groups.map((line) => ({ ...line, run: line.run ?? "" }));
  const latest = [...groups, ...summaries.filter((_, index) => !drawn.singles[index]?.isEarlier)];
  const all = [...groups, ...summaries];
  // Earlier attempts are left out where they would crowd the latest ones out.
  const ends = all.length > MAX_ENTRIES && latest.length > 0 ? latest : all;
  const entries: LegendEntry[] = ends.map(({ run, label, color, last }, index) => ({
    run,
    label,
    brief: index < MAX_ENTRIES ? briefName(label, ends.slice(0, index)) : undefined,
    color,
    value: valueText(last),
  }));
  const values = ends.flatMap(({ last }) => (last !== undefined && Number.isFinite(last) ? last : []));
  values.sort((a, b) => a - b);
  const span = [...new Set([valueText(values[0]), valueText(values.at(-1))])].join(" to ");
  const noun = nounOf(drawn, latest.length > 0);

  const restarts = drawn.singles.flatMap(({ series }) => series.restarts);
  const abandoned = restarts.reduce((sum, restart) => sum + restart.superseded, 0);
  return (
    <Legend
      label="Last values"
      entries={entries}
      overview={`${formatCount(ends.length, noun)}${values.length > 0 ? `, last ${span}` : ""}`}
    >
      {ends.length < all.length && (
        <span class="rb-muted rb-number" title="Earlier attempts are drawn fainter.">
          {`+${all.length - ends.length} earlier`}
        </span>
      )}
      {toggleOrder &&
        (byOrder || drawn.repeatsSteps || drawn.hasSpread || drawn.singles.some(({ series }) => series.byOrder)) && (
          <CardButton
            hint={`${drawn.repeatsSteps ? "The steps of this tag mostly repeat. " : ""}Draw every point in the order in which it was written, and not by its step.`}
            pressed={byOrder}
            onClick={toggleOrder}
          >
            {byOrder ? (drawn.repeatsSteps ? "Steps repeat: in logged order" : "In logged order") : "Use logged order"}
          </CardButton>
        )}
      {abandoned > 0 && !byOrder && (
        <CardButton
          hint={`Draw, faintly, the ${formatCount(abandoned, "point")} that restarts went back over`}
          pressed={!tagsWithoutAbandoned.value.has(tag)}
          onClick={() => tagsWithoutAbandoned.toggle(tag)}
        >
          Abandoned
        </CardButton>
      )}
    </Legend>
  );
}
