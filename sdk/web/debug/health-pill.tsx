// A tensor's health at a glance.

import { theme } from "../state/theme";
import { describeHealth, HEALTH_KINDS, type Health, type HealthKind, healthParts } from "./health";
import "./health-pill.css";

/** A kind's colour in the current theme. Reading it subscribes to the theme. */
export function healthColor(kind: HealthKind): string {
  return HEALTH_KINDS[kind][theme.value];
}

/** A bar of a tensor's elements by kind, with the figures on hover. CSS may set its `--pill-width`. */
export function HealthPill({ health }: { health: Health }) {
  const words = describeHealth(health);
  return (
    <span class="rb-pill" role="img" title={words} aria-label={words}>
      {healthParts(health).map(({ kind, share }) => (
        <span key={kind} data-kind={kind} style={{ width: `${share * 100}%`, background: healthColor(kind) }} />
      ))}
    </span>
  );
}

/** What the colours of a pill mean. Pass `signs={false}` where finite elements are not told apart. */
export function HealthLegend({ signs = true }: { signs?: boolean }) {
  const finite: HealthKind[] = signs ? ["negative", "zero", "positive"] : ["finite"];
  const kinds: HealthKind[] = ["nan", "negativeInfinity", ...finite, "positiveInfinity"];
  return (
    <ul class="rb-pill-legend" aria-label="Colours of a health pill">
      {kinds.map((kind) => (
        <li key={kind}>
          <span style={{ background: healthColor(kind) }} />
          {HEALTH_KINDS[kind].label}
        </li>
      ))}
    </ul>
  );
}
