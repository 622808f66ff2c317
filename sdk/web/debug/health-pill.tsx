// A tensor's health at a glance.

import { theme } from "../state/theme";
import { describeElements, ELEMENT_KINDS, type ElementKind, type Health, pillParts } from "./element-counts";
import "./health-pill.css";

/** A kind's colour in the current theme. Reading it subscribes to the theme. */
export function pillColor(kind: ElementKind): string {
  return ELEMENT_KINDS[kind][theme.value];
}

/** A bar of a tensor's elements by kind, with the figures on hover. CSS may set its `--pill-width`. */
export function HealthPill({ health }: { health: Health }) {
  const words = describeElements(health);
  return (
    <span class="rb-pill" role="img" title={words} aria-label={words}>
      {pillParts(health).map(({ kind, share }) => (
        <span key={kind} data-kind={kind} style={{ width: `${share * 100}%`, background: pillColor(kind) }} />
      ))}
    </span>
  );
}

/** What the colours of a pill mean. Pass `signs={false}` where finite elements are not told apart. */
export function PillLegend({ signs = true }: { signs?: boolean }) {
  const finite: ElementKind[] = signs ? ["negative", "zero", "positive"] : ["finite"];
  const kinds: ElementKind[] = ["nan", "negativeInfinity", ...finite, "positiveInfinity"];
  return (
    <ul class="rb-pill-legend" aria-label="Colours of a health pill">
      {kinds.map((kind) => (
        <li key={kind}>
          <span style={{ background: pillColor(kind) }} />
          {ELEMENT_KINDS[kind].label}
        </li>
      ))}
    </ul>
  );
}
