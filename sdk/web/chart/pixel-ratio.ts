import { signal } from "@preact/signals";

/** Follows `devicePixelRatio`, which changes without any resize when the window moves to another screen. */
export const pixelRatio = signal(devicePixelRatio);

function follow(): void {
  pixelRatio.value = devicePixelRatio;
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", follow, { once: true });
}

follow();
