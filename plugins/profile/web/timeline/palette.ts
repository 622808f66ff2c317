// The colours and the font of what is drawn on canvas.

export interface Palette {
  font: string;
  surface: string;
  page: string;
  border: string;
  grid: string;
  text: string;
  muted: string;
  accent: string;
  /** Of events that a search has passed over. */
  unlit: string;
  colorOf(name: string): string;
}

const HUES = 24;

/** Digits count for nothing, so that `fusion.1` and `fusion.2`, or two steps, look alike. */
function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (const letter of name.replace(/\d+/g, "")) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

/** Reads the page's variables, so the theme must be in force. */
export function readPalette(theme: "light" | "dark"): Palette {
  const style = getComputedStyle(document.documentElement);
  const variable = (name: string) => style.getPropertyValue(`--${name}`).trim();
  // All of about one lightness, so that the page's text colour reads on each.
  const shades = theme === "light" ? ["0.83 0.085", "0.77 0.105"] : ["0.45 0.08", "0.51 0.09"];
  const colors = new Map<string, string>();
  return {
    font: `${variable("text-small")} ${variable("font")}`,
    surface: variable("surface"),
    page: variable("page"),
    border: variable("border"),
    grid: variable("grid"),
    text: variable("text"),
    muted: variable("muted"),
    accent: variable("accent"),
    unlit: variable(theme === "light" ? "hover" : "border"),
    colorOf(name) {
      let color = colors.get(name);
      if (!color) {
        const hash = hashOf(name);
        color = `oklch(${shades[Math.floor(hash / HUES) % shades.length]} ${((hash % HUES) * 360) / HUES})`;
        colors.set(name, color);
      }
      return color;
    },
  };
}
