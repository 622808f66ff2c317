// The regular expressions that people type into filters.

/**
 * A filter that finds `text` anywhere in a name, in any case, as a pattern or as it stands. A faulty one lets everything
 * pass, and says why.
 */
export function compilePattern(text: string): { matches(name: string): boolean; fault?: string } {
  try {
    const pattern = new RegExp(text, "i");
    const verbatim = text.toLowerCase();
    return { matches: (name) => pattern.test(name) || name.toLowerCase().includes(verbatim) };
  } catch (error) {
    // Engines repeat the pattern before the reason.
    return { matches: () => true, fault: String(error).replace(/^.*: /s, "") };
  }
}
