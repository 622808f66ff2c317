// Keeps UMAP off the page's thread. It posts a report now and then, or a text that says what went wrong.

import { runUmap, type UmapQuestion } from "./umap";

addEventListener("message", ({ data }: MessageEvent<UmapQuestion>) => {
  try {
    for (const report of runUmap(data)) postMessage(report, { transfer: [report.positions.buffer] });
  } catch (error) {
    postMessage(error instanceof Error ? error.message : String(error));
  }
});
