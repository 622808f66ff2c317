import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";

export async function download(page: Page, click: Locator): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent("download"), click.click()]);
  return readFile(await file.path());
}

/** Saves the first chart as SVG, and gives its texts and the attributes of its shapes. */
export async function savedFigure(page: Page): Promise<{ texts: string[]; shapes: Record<string, string>[] }> {
  await page.getByRole("button", { name: "Save", exact: true }).first().click();
  const svg = await download(page, page.getByRole("button", { name: "SVG", exact: true }));
  return page.evaluate((markup) => {
    const figure = new DOMParser().parseFromString(markup, "image/svg+xml");
    return {
      texts: [...figure.querySelectorAll("text")].map((text) => text.textContent ?? ""),
      shapes: [...figure.querySelectorAll("g :is(rect, polyline)")].map(({ localName, attributes }) => ({
        kind: localName,
        ...Object.fromEntries([...attributes].map(({ name, value }) => [name, value])),
      })),
    };
  }, svg.toString());
}
