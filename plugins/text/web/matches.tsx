import {
  batch,
  chooseEntry,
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
  entry: number;
  entries: number;
  excerpt: string;
}

const enlarged = textSetting("text.full");

function placeOf({ step, entry, entries }: Match): string {
  const among = entries > 1 ? `, ${formatInteger(entry + 1)} of ${formatInteger(entries)}` : "";
  return `step ${formatInteger(BigInt(step))}${among}`;
}

/** The entries that have the `words`, the newest first, each as a way there. With `tag`, only that tag's. */
export function Matches(props: {
  label: string;
  runs: readonly Run[];
  words?: string;
  tag?: string;
  shown?: { step: string; entry: number };
}) {
  const { label, runs, words, tag, shown } = props;
  const [picked, setPicked] = useState<Match>();
  const isShown = (match: Match) => {
    if (enlarged.value !== `${match.tag} in ${match.run}`) return false;
    if (shown) return shown.step === match.step && shown.entry === match.entry;
    return stepCursor.value === BigInt(match.step) && (match.entries === 1 || picked?.entry === match.entry);
  };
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
      aria-current={isShown(match)}
      onClick={() =>
        batch(() => {
          setPicked(match);
          stepCursor.value = BigInt(match.step);
          enlarged.value = `${match.tag} in ${match.run}`;
          if (match.entries > 1) chooseEntry(match.tag, match, match.entry);
        })
      }
    >
      <span class="rb-name rb-muted">
        {tag === undefined && <Swatch color={runColors.value.get(match.run)} />}
        {`${placeOf(match)}${tag === undefined ? ` · ${match.run} · ${match.tag}` : ""}`}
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
