// Which colour each run gets. It follows from the logs alone, so every reload and every browser agrees.

export type Theme = "light" | "dark";

/**
 * Ten hues, the most distinct first, each in three shades that stand out from the theme's background. The first shades
 * differ in lightness too, so that they stay apart for people with any kind of dichromacy.
 */
const PALETTES: Record<Theme, readonly (readonly string[])[]> = {
  light: [
    ["#5652ff", "#1e3a8a", "#6b9bf5"],
    ["#f46b00", "#b45309", "#e8a254"],
    ["#18ad83", "#166534", "#5fbd7c"],
    ["#ad3b16", "#8f1a24", "#f0757c"],
    ["#4a2196", "#63209a", "#bf8af0"],
    ["#37c8ff", "#0e7085", "#56bfd4"],
    ["#ff88c7", "#b0186b", "#ee94c6"],
    ["#613525", "#573418", "#b38a68"],
    ["#c9c007", "#6b700c", "#bdb445"],
    ["#5a6276", "#2b3442", "#939eae"],
  ],
  dark: [
    ["#6b8bff", "#a3c2ff", "#3c6fe0"],
    ["#ff9000", "#ffc48a", "#cf7414"],
    ["#0dd69e", "#98e6b2", "#22994b"],
    ["#c43211", "#ffa0a6", "#cc3642"],
    ["#9344bb", "#d8b4fe", "#9450d8"],
    ["#a0f5ff", "#9aebf5", "#159aae"],
    ["#ff9bf0", "#ffc2e4", "#d1559c"],
    ["#b67d55", "#dcbb9d", "#96683f"],
    ["#ecee40", "#ecec98", "#9c9e1c"],
    ["#949bad", "#dde3ec", "#76818f"],
  ],
};
/** No hue at all, so that the baseline is never taken for another run. */
export const BASELINE_COLORS: Record<Theme, string> = { light: "#000000", dark: "#ffffff" };
const HUES = 10;
const SHADES = 3;
/** So few runs keep to the first hues. */
const HANDFUL = 6;
/** In a large sweep, a run's hue differs from those of this many runs launched before it. */
const NEIGHBOURS = 7;

const SURFACES: Record<Theme, string> = { light: "#ffffff", dark: "#171a20" };
/** How much of its colour is left in what is drawn faint. */
const FAINT_SHARE = 0.42;
/** What each faint colour was made from. */
const fullColors = new Map<string, string>();

/** A `#rrggbb` colour as it looks through the background. Unlike a translucent one, it stays faint where lines crowd. */
export function faintColor(color: string, theme: Theme): string {
  if (!/^#[0-9a-f]{6}$/i.test(color)) return color;
  const mixed = [1, 3, 5].map((at) => {
    const [ink = 0, paper = 0] = [color, SURFACES[theme]].map((hex) => Number.parseInt(hex.slice(at, at + 2), 16));
    return Math.round(paper + (ink - paper) * FAINT_SHARE)
      .toString(16)
      .padStart(2, "0");
  });
  const faint = `#${mixed.join("")}`;
  if (faint !== color) fullColors.set(faint, fullColors.get(color) ?? color);
  return faint;
}

/** The light theme's counterpart of a run's colour, for a figure on white. */
export function onPaper(color: string): string {
  const full = fullColors.get(color);
  return full === undefined ? inLightTheme(color) : faintColor(inLightTheme(full), "light");
}

function inLightTheme(color: string): string {
  if (color === BASELINE_COLORS.dark) return BASELINE_COLORS.light;
  return PALETTES.light.flat()[PALETTES.dark.flat().indexOf(color)] ?? color;
}

/** The colour of a category, such as a class or a tag, by its place among them. They repeat after thirty. */
export function categoryColor(index: number, theme: Theme): string {
  return PALETTES[theme][index % HUES]?.[Math.floor(index / HUES) % SHADES] ?? "gray";
}

const RAMP = [
  [104, 84, 214],
  [38, 122, 214],
  [28, 176, 168],
  [150, 200, 60],
  [246, 178, 28],
];

/** Red, green and blue along a ramp from indigo at 0 to amber at 1, which reads on both themes. */
export function rampColor(share: number): number[] {
  const place = Math.min(Math.max(share, 0), 1) * (RAMP.length - 1) || 0;
  const [from = [], to = from] = RAMP.slice(Math.floor(place));
  return from.map((channel, index) => Math.round(channel + ((to[index] ?? 0) - channel) * (place % 1)));
}

/** FNV-1a. */
function hash(name: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) state = Math.imul(state ^ name.charCodeAt(index), 0x01000193);
  return state >>> 8;
}

/**
 * Colours for runs given oldest first. A name picks its hue, and yields only to an older run that already has it:
 * so up to ten runs never share a hue, and a new run never changes the colour of another.
 */
export function assignColors(oldestFirst: readonly string[], theme: Theme): Map<string, string> {
  const hues: number[] = [];
  const colors = new Map<string, string>();
  for (const [index, name] of oldestFirst.entries()) {
    const crowded = index >= HUES;
    const choices = index < HANDFUL ? HANDFUL : HUES;
    const taken = crowded ? hues.slice(-NEIGHBOURS) : hues;
    const wish = hash(name);
    let hue = wish % choices;
    while (taken.includes(hue)) hue = (hue + 1) % choices;
    hues.push(hue);
    const shade = crowded ? Math.floor(wish / HUES) % SHADES : 0;
    colors.set(name, PALETTES[theme][hue]?.[shade] ?? "gray");
  }
  return colors;
}

/** Among many jobs, colours repeat. If few are selected, each of those gets a hue of its own: its usual one if it can. */
export function colorsOfJobs(all: readonly string[], selected: ReadonlySet<string>, theme: Theme): Map<string, string> {
  const colors = assignColors(all, theme);
  const oldestFirst = all.filter((name) => selected.has(name));
  if (oldestFirst.length > HUES) return colors;
  const taken = new Set<number>();
  for (const name of oldestFirst) {
    let hue = PALETTES[theme].findIndex((shades) => shades.includes(colors.get(name) ?? ""));
    while (taken.has(hue)) hue = (hue + 1) % HUES;
    taken.add(hue);
    colors.set(name, categoryColor(hue, theme));
  }
  return colors;
}
