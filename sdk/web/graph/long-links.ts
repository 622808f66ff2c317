// dagre makes a hidden node for each rank that an edge passes, so a few hundred long edges would cost it many seconds.

interface Link {
  from: number;
  to: number;
}

const MAX_RANKS_PASSED = 1000;

/** The longest links, as many as must be left out for the rest to be laid out quickly. Usually none. */
export function tooLong<T extends Link>(links: readonly T[]): Set<T> {
  const inputs = new Map<number, number[]>();
  for (const { from, to } of links) inputs.set(to, [...(inputs.get(to) ?? []), from]);
  const ranks = new Map<number, number>();
  const rankOf = (node: number): number => {
    if (!ranks.has(node)) {
      // Set ahead of the descent, which a cycle would otherwise never end.
      ranks.set(node, 0);
      ranks.set(node, Math.max(-1, ...(inputs.get(node) ?? []).map(rankOf)) + 1);
    }
    return ranks.get(node) ?? 0;
  };
  // A box with no inputs is placed just above its first user, not at the top.
  const firstUses = new Map<number, number>();
  for (const { from, to } of links) {
    if (!inputs.has(from)) firstUses.set(from, Math.min(firstUses.get(from) ?? Infinity, rankOf(to)));
  }
  const passes = ({ from, to }: T) => Math.abs(rankOf(to) - (firstUses.get(from) ?? rankOf(from) + 1));

  const leftOut = new Set<T>();
  let passed = 0;
  for (const link of [...links].sort((a, b) => passes(a) - passes(b))) {
    passed += passes(link);
    if (passed > MAX_RANKS_PASSED) leftOut.add(link);
  }
  return leftOut;
}
