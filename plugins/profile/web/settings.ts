// The keys of the address that say what the tab shows. Each view adds its own.

import { type Setting, setting, textSetting } from "runboard";

export const run = textSetting("profile.run");
/** Undefined until one is chosen, since a legacy host may have the empty name. */
export const host: Setting<string | undefined> = setting(
  "profile.host",
  ([name]) => name,
  (name) => (name === undefined ? [] : [name]),
);
/** One of the views, or a legacy tool. Empty for the first that suits the file. */
export const view = textSetting("profile.view");

/** What every view is given. `hosts` are all that have a trace in the run. */
export interface ViewProps {
  run: string;
  host: string;
  hosts: readonly string[];
}
