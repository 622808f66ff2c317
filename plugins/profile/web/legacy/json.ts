// Reading JSON of which nothing is certain. What is missing, or of another type, reads as empty.

export type Fields = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is Fields => value instanceof Object && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const objectsIn = (value: unknown): Fields[] => listOf(value).filter(isObject);
export const textOf = (value: unknown): string => (value instanceof Object ? "" : String(value ?? ""));

/** Protobuf's JSON quotes 64-bit integers, and leaves out zeros. */
export const numberOf = (value: unknown): number => Number(textOf(value)) || 0;

const SPELLINGS = new Map(Object.entries({ us: "µs", tpu: "TPU", hlo: "HLO", mxu: "MXU", id: "ID", ids: "IDs" }));

/** "Host idle time" for host_idle_time or hostIdleTime. */
export function labelOf(key: string): string {
  const words = key.replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (capital) => `_${capital.toLowerCase()}`).split("_");
  return words
    .map((word) => SPELLINGS.get(word) ?? word)
    .join(" ")
    .replace(/^[a-z]/, (first) => first.toUpperCase());
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };

/** Advice comes as HTML. This keeps its words, and where its links lead. */
export function withoutMarkup(html: string): string {
  return html
    .replace(/<a\s[^<>]*href=["'](https?:[^"'<>]*)["'][^<>]*>([^<]*)<\/a>/gi, "$2 ($1)")
    .replace(/<\/?[a-z][^<>]*>/gi, "")
    .replace(/&(amp|lt|gt|quot|nbsp);/g, (entity, name) => ENTITIES[name] ?? entity);
}
