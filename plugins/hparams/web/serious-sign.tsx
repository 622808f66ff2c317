import { annotations, Icon } from "runboard";

const MOST_NAMED = 5;

/** A warning sign, if any of these jobs has a serious finding. */
export function SeriousSign({ runs }: { runs: readonly string[] }) {
  const serious = runs.flatMap(annotations.seriousOf);
  if (serious.length === 0) return null;
  const lines = serious.slice(0, MOST_NAMED).map(({ run, text }) => (runs.length > 1 ? `${run}: ${text}` : text));
  return (
    <span class="hparams-bad hparams-sign" role="img" title={lines.join("\n")} aria-label={`Serious: ${lines[0]}`}>
      <Icon name="warning" />
    </span>
  );
}
