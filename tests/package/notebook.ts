// Runs the first cell of a notebook, and prints the address of the frame in which a chart then shows.
// Usage: notebook.mjs URL. $SCREENSHOT names a file for a picture of the end.

import { launchBrowser } from "../browser/support/browser.ts";

const url = process.argv[2] ?? "";
const screenshot = process.env.SCREENSHOT;
const browser = await launchBrowser("--host-resolver-rules=MAP *.example 127.0.0.1", "--no-proxy-server");
const page = await browser.newPage({ viewport: { width: 1500, height: 1100 } });
try {
  await page.goto(url);
  await page.getByText("| Idle").waitFor();
  await page.locator(".jp-CodeCell .cm-content").first().click();
  await page.keyboard.press("Control+Enter");
  const board = page.frameLocator("iframe[title=runboard]");
  await board.locator("canvas").first().waitFor();
  console.log(await board.locator("body").evaluate(() => location.href));
} finally {
  if (screenshot) await page.screenshot({ path: screenshot });
  await browser.close();
}
