// Text in which every character can be seen.

/** Controls, spaces other than the plain one, characters without a shape, and spaces at the end of a line. */
const UNSEEN = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|[^\P{Zs} ]|(?<! ) +(?=\r?\n|$))/u;
const SIGNS: Readonly<Record<string, string>> = { "\n": "↵", "\t": "→", "\r": "␍" };
const MAX_SIGNS = 20_000;

function signOf(unseen: string): string {
  if (unseen.startsWith(" ")) return "·".repeat(unseen.length);
  return SIGNS[unseen] ?? `U+${unseen.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** The signs are drawn by the style sheet, so that copying gives the text as it was logged. */
export function Raw({ text }: { text: string }) {
  const parts = text.split(UNSEEN);
  return (
    <>
      {parts.slice(0, 2 * MAX_SIGNS).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <span key={index} data-sign={signOf(part)} data-breaks={part === "\n" || part === "\t"}>
            {part}
          </span>
        ),
      )}
      {parts.slice(2 * MAX_SIGNS).join("")}
    </>
  );
}
