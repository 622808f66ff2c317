// Light or dark: as the address says, else as last chosen in this browser, else as the system has it.

import { effect, signal } from "@preact/signals";
import { type Setting, textSetting } from "./address";
import type { Theme } from "./palette";
import { withStorage } from "./storage";

const STORAGE_KEY = "runboard.theme";

const chosen = textSetting("theme");
const remembered = withStorage((storage) => storage.getItem(STORAGE_KEY));
const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  systemIsDark.value = darkQuery.matches;
});

/** The theme in force. Style sheets need only the kit's CSS variables; this is for what is drawn on a canvas. */
export const theme: Setting<Theme> = {
  get value() {
    const name = chosen.value || remembered;
    if (name === "light" || name === "dark") return name;
    return systemIsDark.value ? "dark" : "light";
  },
  set value(name) {
    chosen.value = name;
    withStorage((storage) => storage.setItem(STORAGE_KEY, name));
  },
};

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
