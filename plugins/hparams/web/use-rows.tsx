import {
  attempts,
  baselineRun,
  type ComponentChildren,
  Failed,
  getJson,
  type Loaded,
  Loading,
  revisionOf,
  useLive,
} from "runboard";
import { ROUTES, type Row } from "./data";
import { ConditionInput } from "./table-tools";

/** The baseline's row, whatever the filters say. */
export function useBaselineRow(metrics: readonly string[]): Row | undefined {
  const baseline = attempts.value.filter(({ name }) => name === baselineRun.value);
  const query = { metric: metrics, runs: baseline.map(({ id }) => id).join() };
  const loaded = useLive(
    async (signal) => (query.runs ? getJson<Row[]>(`${ROUTES}/table`, query, signal) : []),
    query,
    revisionOf(baseline),
  );
  return loaded.state === "ready" && !loaded.stale ? loaded.value[0] : undefined;
}

/** As the kit's `View`. A condition from the address may be at fault, so it can be mended here. */
export function Filtered<T>({ of, children }: { of: Loaded<T>; children(value: T): ComponentChildren }) {
  if (of.state === "ready") return <>{children(of.value)}</>;
  if (of.state === "loading") return <Loading />;
  return (
    <>
      <ConditionInput />
      <Failed reason={of.reason} retry={of.retry} />
    </>
  );
}
