// Which charts lead the dashboard.

import { parseIdRanges, selectedAttempts, type TagInfo } from "runboard";

/** With no more charts than this, all are on the first screen anyway. */
const FEW_CHARTS = 3;

const ROLES: ((card: TagInfo) => boolean)[] = [
  ({ role, is_held_out }) => role === "loss" && !is_held_out,
  ({ role, is_held_out = false }) => role === "loss" && is_held_out,
  ({ role }) => role === "reward",
  ({ role }) => role === "accuracy",
];

/** For each role, the tag that most of the selected runs have. Among equals, held-out data wins, and then the plainest. */
export function keyCharts(cards: readonly TagInfo[]): TagInfo[] {
  const plain = cards.filter(({ group, members, is_aside }) => group === undefined && !members && !is_aside);
  if (cards.length <= FEW_CHARTS && selectedAttempts.peek().length <= FEW_CHARTS + 1) return [];
  const selected = selectedAttempts.peek();
  const found = ROLES.flatMap((fits) => {
    const ranked = plain
      .filter(fits)
      .map((card) => {
        const ids = parseIdRanges(card.runs);
        return { card, runs: selected.filter(({ id }) => ids.has(id)).length, isHeldOut: card.is_held_out ?? false };
      })
      .sort((a, b) => b.runs - a.runs || +b.isHeldOut - +a.isHeldOut || a.card.tag.length - b.card.tag.length);
    return ranked.slice(0, 1);
  });
  // An agent's reward says more than its losses. What few jobs have comes last.
  const most = Math.max(0, ...found.map(({ runs }) => runs));
  const placeOf = ({ card, runs }: (typeof found)[number]) => {
    if (4 * runs < most) return 2;
    return card.role === "reward" && 2 * runs > most ? 0 : 1;
  };
  const ordered = found.sort((a, b) => placeOf(a) - placeOf(b)).map(({ card }) => card);
  return ordered.length > 0 ? [...new Set(ordered)] : plain.filter((card) => card.role !== "minor").slice(0, 2);
}
