const collator = new Intl.Collator("en", { numeric: true });

/** A collator takes the digits after a point for a whole number, so 0.001 and 0.0001 would tie unless equally long. */
const padFractions = (name: string) => name.replace(/(?<=\d\.)\d+/g, (digits) => digits.padEnd(12, "0"));

/** Orders things by name as people read them: `run2` before `run10`, and `lr0.0003` before `lr0.001`. */
export function sortByName<T>(items: Iterable<T>, nameOf: (item: T) => string): T[] {
  return Array.from(items, (item) => ({ item, key: padFractions(nameOf(item)) }))
    .sort((a, b) => collator.compare(a.key, b.key))
    .map(({ item }) => item);
}
