// The keys of the address that say what the tab shows. Each view adds its own.

import { type Setting, setting, textSetting } from "runboard";

/** A host's name. It is undefined until one is chosen, since a legacy host may have the empty name. */
export function hostSetting(key: string): Setting<string | undefined> {
  return setting(
    key,
    ([name]) => name,
    (name) => (name === undefined ? [] : [name]),
  );
}

export const run = textSetting("profile.run");
export const host = hostSetting("profile.host");
/** One of the views, or a legacy tool. Empty for the first that suits the file. */
export const view = textSetting("profile.view");

/** What every view is given. `hosts` are all that have a trace in the run. */
export interface ViewProps {
  run: string;
  host: string;
  hosts: readonly string[];
}
