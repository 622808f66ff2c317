// The worker that keeps layout off the page's thread. It is bundled on its own, as graph-layout.js.

import { type LayoutQuestion, layOut } from "./layout";

addEventListener("message", ({ data }: MessageEvent<LayoutQuestion>) => {
  try {
    postMessage(layOut(data));
  } catch (error) {
    postMessage(String(error));
  }
});
