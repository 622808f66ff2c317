import { flagSetting, numberSetting } from "runboard";

export const brightness = numberSetting("images.brightness", { initial: 1, min: 0, max: 3 });
export const contrast = numberSetting("images.contrast", { initial: 1, min: 0, max: 3 });
export const realSize = flagSetting("images.real_size");
/** For the card at full size: screen pixels for each of the picture's. 0 fits it to the card. */
export const zoom = numberSetting("images.zoom", { initial: 0, min: 0, max: 64 });
