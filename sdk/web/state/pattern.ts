// The regular expressions that people type into filters.

/** A filter that finds `text` anywhere in a name, in any case. A faulty one lets everything pass, and says why. */
export function compilePattern(text: string): { matches(name: string): boolean; fault?: string } {
  try {
    const pattern = new RegExp(text, "i");
    return { matches: (name) => pattern.test(name) };
  } catch (error) {
    // Engines repeat the pattern before the reason.
    return { matches: () => true, fault: String(error).replace(/^.*: /s, "") };
  }
}
