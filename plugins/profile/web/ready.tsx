import { type ComponentChildren, View } from "runboard";
import type { Progressing } from "./request";

/** Shows a request's progress or failure, or once it is ready, what `children` makes of its value. */
export function Ready<T>({ of, children }: { of: Progressing<T>; children: (value: T) => ComponentChildren }) {
  const isAnswered = of.state === "ready" && !of.stale;
  if (of.progress === undefined || isAnswered) return <View of={of}>{children}</View>;
  return (
    <div class="rb-state profile-progress" role="status">
      <progress value={of.progress} aria-label="Reading the profile" />
      Reading the profile… {Math.floor(of.progress * 100)}%
    </div>
  );
}
