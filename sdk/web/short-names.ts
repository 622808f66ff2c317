// Labels that keep what tells some names apart.

/** A longer label is cut wherever it is shown, so what it shares with the others goes. */
const ROOMY_LENGTH = 22;

/** The parts of each path at which it differs from another. */
function branchingParts(names: readonly string[]): string[] {
  const children = new Map<string, Set<string | undefined>>();
  const paths = names.map((name) => name.split("/"));
  const folderOf = (parts: readonly string[], depth: number) => `${depth}:${parts.slice(0, depth).join("/")}`;
  for (const parts of paths) {
    for (let depth = 0; depth <= parts.length; depth++) {
      const folder = folderOf(parts, depth);
      children.set(folder, (children.get(folder) ?? new Set()).add(parts[depth]));
    }
  }
  return paths.map((parts) => {
    const telling = parts.filter((_, depth) => (children.get(folderOf(parts, depth))?.size ?? 0) > 1);
    return telling.join("/") || (parts.at(-1) ?? "");
  });
}

/** Puts "…" for the words that all have at the same place. The word before a differing number stays, as its name. */
export function withoutSharedWords(labels: readonly string[]): readonly string[] {
  if (labels.length < 2 || labels.every((label) => label.length <= ROOMY_LENGTH)) return labels;
  const all = labels.map((label) => label.split(/(?<=[_,/ ]|-(?!\d))/));
  const [first = []] = all;
  const isShared = (index: number) => all.every((words) => words.at(index) === first.at(index));
  const fromStart = first.map((_, index) => isShared(index));
  const fromEnd = first.map((_, index) => isShared(-1 - index));
  const shortened = all.map((words) => {
    const isDull = (index: number) => fromStart[index] || fromEnd[words.length - 1 - index];
    const namesNumber = (index: number) => /^\d/.test(words[index + 1] ?? "") && !isDull(index + 1);
    const kept = words.map((word, index) => (isDull(index) && !namesNumber(index) ? "…" : word));
    return kept.join("").replace(/[_,/ -]?…+/g, "…");
  });
  return new Set(shortened).size === new Set(labels).size ? shortened : labels;
}

/** A label for each name. Different names get different labels. */
export function shortNames(names: readonly string[]): readonly string[] {
  if (new Set(names).size < 2) return names;
  const parts = branchingParts(names);
  return withoutSharedWords(new Set(parts).size === new Set(names).size ? parts : names);
}
