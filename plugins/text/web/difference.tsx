import { diffLines, diffWordsWithSpace } from "diff";
import {
  type AtCursor,
  formatInteger,
  getJson,
  parseStep,
  revisionOf,
  runs,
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
  const other = runs.value.filter((run) => run.name === name);
  const stepBefore = BigInt(at.step) - (otherRun.value || at.index === 0 ? 0n : 1n);
  const query = {
    runs: other.map((run) => run.id).join(),
    tag,
    step: String(parseStep(otherStep.value) ?? stepBefore),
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
        const from = base && `${name === at.run ? "" : `${name}, `}step ${formatInteger(BigInt(base.step))}`;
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
