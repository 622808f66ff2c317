import { choiceSetting, textSetting } from "runboard";

export const mode = choiceSetting("text.mode", ["markdown", "raw", "diff"]);
export const words = textSetting("text.search");
/** What a difference is taken against. Empty is the card's own run, or the step before its own. */
export const otherRun = textSetting("text.against_run");
export const otherStep = textSetting("text.against_step");
