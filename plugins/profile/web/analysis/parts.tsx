// What the analysis views are laid out with.

import { type ComponentChildren, formatCount } from "runboard";
import { formatShare } from "../format";
import "./analysis.css";

/** A view's scrolling column. */
export function Sheet({ children }: { children: ComponentChildren }) {
  return <div class="analysis">{children}</div>;
}

interface PanelProps {
  title: string;
  /** Beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: PanelProps) {
  return (
    <section class="analysis-panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** The row of a view's headline numbers. */
export function Figures({ children }: { children: ComponentChildren }) {
  return <dl class="analysis-figures">{children}</dl>;
}

interface FigureProps {
  label: string;
  value: string;
  /** Of the part of a step that it measures. */
  color?: string;
  hint?: string;
  /** A line under the value. */
  children?: ComponentChildren;
}

export function Figure({ label, value, color, hint, children }: FigureProps) {
  return (
    <div title={hint}>
      <dt>
        {color && <Key color={color} />}
        {label}
      </dt>
      <dd class="analysis-value">{value}</dd>
      <dd class="rb-name rb-muted">{children}</dd>
    </div>
  );
}

export function Key({ color }: { color: string }) {
  return <i class="analysis-key" style={{ background: color }} />;
}

/** A fraction of one, as a number and a bar. */
export function Meter({ share }: { share: number }) {
  return (
    <span class="analysis-meter">
      {formatShare(share)}
      <span>
        <i style={{ width: `${100 * Math.min(share || 0, 1)}%` }} />
      </span>
    </span>
  );
}

export function Omitted({ count }: { count: number }) {
  return count > 0 ? <p class="rb-muted">Left out, with the least time: {formatCount(count, "row")}.</p> : null;
}
