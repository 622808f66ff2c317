import { diffLines, diffWordsWithSpace } from "diff";
import {
  type AtCursor,
  attempts,
  detail,
  formatInteger,
  getJson,
  revisionOf,
  type Shown,
  useLive,
  useMemo,
  View,
} from "runboard";
import { Raw } from "./raw";
import { otherRun, otherStep } from "./settings";

/** Texts that have little in common take quadratic time. */
const PATIENCE = { timeout: 300 };

function Changes({ before, after }: { before: string; after: string }) {
  const changes = useMemo(
    () =>
      diffWordsWithSpace(before, after, PATIENCE) ??
      diffLines(before, after, PATIENCE) ?? [
        { value: before, added: false, removed: true },
        { value: after, added: true, removed: false },
      ],
    [before, after],
  );
  return (
    <pre class="text-raw">
      {changes.map(({ value, added, removed }, index) => {
        const Change = added ? "ins" : "del";
        return added || removed ? <Change key={index}>{value.trim() ? value : <Raw text={value} />}</Change> : value;
      })}
    </pre>
  );
}

/** What has changed from the text that the toolbar names to this one. */
export function Difference({ at, tag }: { at: Shown<string>; tag: string }) {
  const name = otherRun.value || at.run;
  const other = attempts.value.filter((run) => run.name === name);
  // Unless the toolbar names another, it is the entry before: at this step if there is one, or at the very first.
  const staysAtStep = !otherRun.value && !otherStep.value && (at.entry > 0 || at.index === 0);
  const stepBefore = BigInt(at.step) - (otherRun.value || staysAtStep ? 0n : 1n);
  const query = {
    runs: other.map((run) => run.id).join(),
    tag,
    step: String(detail.parseStep(otherStep.value) ?? stepBefore),
    entry: staysAtStep ? other.map(({ id }) => `${id}:${at.step}:${Math.max(at.entry - 1, 0)}`) : undefined,
    raw: 1,
  };
  const loaded = useLive(
    (signal) => getJson<AtCursor<{ raw: string }>[]>("data/plugin/text/at", query, signal),
    query,
    revisionOf(other),
  );
  return (
    <View of={loaded}>
      {([base]) => {
        const entry = base && base.entries > 1 ? `, entry ${formatInteger(base.entry + 1)}` : "";
        const from = base && `${name === at.run ? "" : `${name}, `}step ${formatInteger(BigInt(base.step))}${entry}`;
        const verdict = base?.value?.raw === at.value ? `The same as ${from}` : `Changes from ${from}`;
        return (
          <>
            <p class="text-verdict">{base ? (base.error ?? verdict) : `${name} has no text with this tag`}</p>
            <Changes before={base?.value?.raw ?? at.value} after={at.value} />
          </>
        );
      }}
    </View>
  );
}
