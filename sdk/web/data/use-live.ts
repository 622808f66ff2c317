import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { server } from "../state/server";
import { LiveRequest, type Load, type Loaded } from "./live-request";
import type { SlowWork } from "./requests";

/**
 * Loads something, and keeps it fresh while the component lives.
 *
 * `question` is anything that JSON can hold. When it changes, or the server restarts, the request under way is
 * cancelled and a new one begins. When `revision` changes, the same question is asked again: pass
 * `revisionOf(runs)` for data of runs, or `server.catalog.value` for a list of tags.
 */
export function useLive<T>(load: Load<T>, question: unknown, revision?: unknown): Loaded<T> {
  const latestLoad = useRef(load);
  latestLoad.current = load;
  const instance = server.instance.value;
  const key = JSON.stringify([instance, question]);
  const [answer, setAnswer] = useState<{ key: string; loaded: Loaded<T> }>();
  const [working, setWorking] = useState<{ request: LiveRequest<T>; slow?: SlowWork }>();

  const request: LiveRequest<T> = useMemo(
    () =>
      new LiveRequest<T>(
        (signal, previous) => latestLoad.current(signal, previous),
        (loaded) =>
          loaded.state === "loading" ? setWorking({ request, slow: loaded.slow }) : setAnswer({ key, loaded }),
      ),
    [key],
  );
  useLayoutEffect(() => () => request.stop(), [request]);
  useLayoutEffect(() => {
    if (instance) request.refresh();
  }, [request, revision]);

  if (answer?.key === key) return answer.loaded;
  const slow = working?.request === request ? working.slow : undefined;
  return answer?.loaded.state === "ready" ? { ...answer.loaded, stale: true, slow } : { state: "loading", slow };
}
