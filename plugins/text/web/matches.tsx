import {
  formatIdRanges,
  formatInteger,
  getJson,
  type Run,
  revisionOf,
  runColors,
  Swatch,
  stepCursor,
  textSetting,
  useLive,
  useState,
  View,
  VirtualRows,
} from "runboard";

const PAGE = 200;
const MAX_MATCHES = 10_000;
const ROW_HEIGHT = 46;

interface Match {
  run: string;
  tag: string;
  step: string;
  excerpt: string;
}

const enlarged = textSetting("text.full");

/** The steps that have the `words`, the newest first, each as a way there. With `tag`, only that tag's. */
export function Matches(props: { label: string; runs: readonly Run[]; words?: string; tag?: string }) {
  const { label, runs, words, tag } = props;
  const [limit, setLimit] = useState(PAGE);
  const query = { runs: formatIdRanges(runs.map((run) => run.id)), words, tag, limit };
  const loaded = useLive(
    (signal) => getJson<Match[]>("data/plugin/text/search", query, signal),
    query,
    revisionOf(runs),
  );

  const row = (match: Match, index: number) => (
    <button
      key={index}
      type="button"
      aria-current={stepCursor.value === BigInt(match.step) && enlarged.value === `${match.tag} in ${match.run}`}
      onClick={() => {
        stepCursor.value = BigInt(match.step);
        enlarged.value = `${match.tag} in ${match.run}`;
      }}
    >
      <span class="rb-name rb-muted">
        {tag === undefined && <Swatch color={runColors.value.get(match.run)} />}
        {`step ${formatInteger(BigInt(match.step))}${tag === undefined ? ` · ${match.run} · ${match.tag}` : ""}`}
      </span>
      <span class="rb-name">{match.excerpt.replace(/\s+/g, " ")}</span>
    </button>
  );
  return (
    <aside class="text-matches" aria-label={label}>
      <View of={loaded}>
        {(matches) => (
          <>
            <h2>
              {label}{" "}
              <span class="rb-muted">{`${formatInteger(matches.length)}${matches.length >= limit ? "+" : ""}`}</span>
              {matches.length >= limit && limit < MAX_MATCHES && (
                <button type="button" class="rb-quiet" onClick={() => setLimit(Math.min(5 * limit, MAX_MATCHES))}>
                  Show more
                </button>
              )}
            </h2>
            <VirtualRows items={matches} rowHeight={ROW_HEIGHT}>
              {row}
            </VirtualRows>
          </>
        )}
      </View>
    </aside>
  );
}
