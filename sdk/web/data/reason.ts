const NO_REASON = "It failed without saying why.";
/** What is left of an object that was joined to a string, as by `new Error(answer)`. */
const LOST_OBJECT = /\[object Object\]/g;

function wordsOf(thrown: unknown): string {
  if (typeof thrown !== "object" || thrown === null) return String(thrown ?? "");
  const { message, error } = thrown as { message?: unknown; error?: unknown };
  const words = [message, error].find((field) => typeof field === "string");
  if (words !== undefined) return words;
  try {
    const json = JSON.stringify(thrown);
    return json === "{}" ? "" : json;
  } catch {
    // It has a cycle, or a bigint.
    return "";
  }
}

/** Words for anything that was thrown. */
export function reasonOf(thrown: unknown): string {
  return wordsOf(thrown).replace(LOST_OBJECT, "(an object in place of a message)") || NO_REASON;
}
