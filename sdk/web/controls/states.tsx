// The states of a view other than ready: loading, empty and failed.

import type { ComponentChildren } from "preact";
import type { Loaded } from "../data/live-request";
import type { SlowWork } from "../data/requests";
import { Icon } from "./icon";
import "./states.css";

/** Says that something is on its way. It fades in late, so a quick answer shows no flash. */
export function Loading({ children = "Loading…" }: { children?: ComponentChildren }) {
  return (
    <div class="rb-state rb-loading" role="status">
      {children}
    </div>
  );
}

/** Says that there is nothing to show, and what to do about it. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="rb-state">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Says what went wrong. */
export function Failed({ reason, retry }: { reason: string; retry?: () => void }) {
  return (
    <div class="rb-state rb-failed" role="alert">
      <Icon name="warning" />
      <p>{reason}</p>
      {retry && (
        <button type="button" class="rb-button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Code that logs a kind of data, by framework, for an `Empty` view. */
export function HowToLog({ examples }: { examples: Readonly<Record<string, string>> }) {
  return (
    <dl class="rb-how-to">
      {Object.entries(examples).map(([framework, code]) => (
        <div key={framework}>
          <dt>{framework}</dt>
          <dd>{code}</dd>
        </div>
      ))}
    </dl>
  );
}

function Working({ work, progress }: SlowWork) {
  return (
    <div class="rb-state rb-working" role="status">
      <progress value={progress} aria-label={work} />
      {work}… {Math.floor(progress * 100)}%
    </div>
  );
}

/** Shows a request's progress or failure, or once it is ready, what `children` makes of its value. */
export function View<T>({ of, children }: { of: Loaded<T>; children: (value: T) => ComponentChildren }) {
  if (of.state === "failed") return <Failed reason={of.reason} retry={of.retry} />;
  if (of.slow) return <Working {...of.slow} />;
  if (of.state === "loading") return <Loading />;
  return <>{children(of.value)}</>;
}
