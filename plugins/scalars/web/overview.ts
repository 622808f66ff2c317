// Which charts lead the dashboard, and which come last.

import { parseIdRanges, selectedAttempts, type TagInfo } from "runboard";

/** With no more charts than this, all are on the first screen anyway. */
const FEW_CHARTS = 3;

const words = (choices: string) => new RegExp(`(^|[^a-z])(${choices})([^a-z]|$)`, "i");
const HELD_OUT = words("val|valid|validation|eval|test|dev");
const LOSS = /^loss\/|(loss|perplexity|(\b|_)(r?mse|mae)(\b|_))[^/]*$/i;
const REWARD = words("rew|reward|rewards|return|returns");
const ACCURACY = words("acc|accuracy|map|miou|f1|auc|bleu");
const ASIDE = /^hparam\/|^hp_metric$|^train\/train_|_vs_iterations$|^system\/|(_|\b)(std|min|max)$/i;
const MINOR = new RegExp(
  `^(system|time|timers?|perf)/|_per_sec|^hp_metric$|^(.*/)?(epoch|step|global_step|iteration|iter|episode)s?$|${
    words("runtime|time|elapsed|duration|fps|sps|flos|flops|throughput|timesteps|n_updates|tokens_seen|memory").source
  }`,
  "i",
);

const ROLES: ((tag: string) => boolean)[] = [
  (tag) => LOSS.test(tag) && !HELD_OUT.test(tag),
  (tag) => LOSS.test(tag) && HELD_OUT.test(tag),
  (tag) => REWARD.test(tag) && !LOSS.test(tag),
  (tag) => ACCURACY.test(tag),
];

export const isMinor = (tag: string) => MINOR.test(tag) && !ROLES.some((fits) => fits(tag));

/** For each role, the tag that most of the selected runs have. Among equals, held-out data wins, and then the plainest. */
export function keyCharts(cards: readonly TagInfo[]): TagInfo[] {
  const plain = cards.filter(({ tag, group, members }) => group === undefined && !members && !ASIDE.test(tag));
  if (cards.length <= FEW_CHARTS && selectedAttempts.peek().length <= FEW_CHARTS + 1) return [];
  const selected = selectedAttempts.peek();
  const found = ROLES.flatMap((fits) => {
    const ranked = plain
      .filter(({ tag }) => fits(tag))
      .map((card) => {
        const ids = parseIdRanges(card.runs);
        return { card, runs: selected.filter(({ id }) => ids.has(id)).length, isHeldOut: HELD_OUT.test(card.tag) };
      })
      .sort((a, b) => b.runs - a.runs || +b.isHeldOut - +a.isHeldOut || a.card.tag.length - b.card.tag.length);
    return ranked.slice(0, 1);
  });
  // An agent's reward says more than its losses. What few jobs have comes last.
  const most = Math.max(0, ...found.map(({ runs }) => runs));
  const placeOf = ({ card, runs }: (typeof found)[number]) => {
    if (4 * runs < most) return 2;
    return REWARD.test(card.tag) && 2 * runs > most ? 0 : 1;
  };
  const ordered = found.sort((a, b) => placeOf(a) - placeOf(b)).map(({ card }) => card);
  return ordered.length > 0 ? [...new Set(ordered)] : plain.filter((card) => !card.isMinor).slice(0, 2);
}
