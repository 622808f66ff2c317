// Looks at a chart as a user does. Places are shares of the plot: x from its left edge, y up from its bottom.

import type { Frame, Locator, Page } from "playwright-core";

/** A part of the plot. What is left out reaches from edge to edge; above y = 1 is the lane of markers. */
export interface Area {
  x?: [number, number];
  y?: [number, number];
}

export const MARKER_LANE: [number, number] = [1.005, 1.1];

/** A narrow band around one x or y. */
export const near = (share: number): [number, number] => [share - 0.006, share + 0.006];

export class ChartView {
  readonly card: Locator;
  readonly plot: Locator;

  constructor(page: Page | Frame, tag: string) {
    this.card = page.getByRole("region", { name: tag, exact: true }).first();
    this.plot = this.card.locator(".rb-plot");
  }

  /** Waits until all that was asked for is on screen. */
  async drawn(): Promise<this> {
    await this.card.locator(":scope[aria-busy=false] .rb-chart[aria-busy=false]").waitFor();
    return this;
  }

  /** How many pixels in an area have been drawn on, and their colours where they are solid. */
  pixels(area: Area = {}, layer: "lines" | "highlight" = "lines"): Promise<{ count: number; colors: string[] }> {
    return this.card.evaluate(
      (card, { x = [-0.01, 1.01], y = [0, 1], layer }) => {
        const canvas = card.querySelector<HTMLCanvasElement>(`canvas.rb-${layer}`);
        const plot = card.querySelector<HTMLElement>(".rb-plot");
        const context = canvas?.getContext("2d");
        if (!context || !plot) return { count: 0, colors: [] };
        const [left = 0, right = 0] = x.map((share) => Math.round(plot.offsetLeft + share * plot.offsetWidth));
        const [bottom = 0, top = 0] = y.map((share) => Math.round(plot.offsetTop + (1 - share) * plot.offsetHeight));
        const { data } = context.getImageData(left, top, right - left, bottom - top);
        const colors = new Set<string>();
        let count = 0;
        for (let index = 0; index < data.length; index += 4) {
          const alpha = data[index + 3] ?? 0;
          if (alpha > 24) count++;
          if (alpha === 255) colors.add(`rgb(${data.subarray(index, index + 3).join(", ")})`);
        }
        return { count, colors: [...colors] };
      },
      { ...area, layer },
    );
  }

  async isInked(area: Area = {}): Promise<boolean> {
    return (await this.pixels(area)).count > 0 || (await this.card.locator(".rb-bar").count()) > 0;
  }

  markers(): Promise<string[]> {
    return this.card.locator(".rb-marker").allTextContents();
  }

  legend(): Promise<string[]> {
    return this.card.locator(":is(.rb-legend, .rb-bars) .rb-number").allTextContents();
  }

  /** The tooltip's rows of cells. */
  tooltip(): Promise<string[][]> {
    return this.card
      .locator("[role=tooltip] tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent ?? "")));
  }

  async hover(x: number, y: number): Promise<void> {
    const box = await this.plot.boundingBox();
    if (!box) throw new Error("The chart is not on screen.");
    await this.card.page().mouse.move(box.x + x * box.width, box.y + (1 - y) * box.height, { steps: 2 });
  }

  async drag(from: [number, number], to: [number, number]): Promise<void> {
    const { mouse } = this.card.page();
    await this.hover(...from);
    await mouse.down();
    await this.hover(...to);
    await mouse.up();
  }

  press(button: string): Promise<void> {
    return this.card.getByRole("button", { name: button, exact: true }).click();
  }
}

/** The chart of a tag, once it is drawn and the server has read all there is. */
export async function chartOf(page: Page | Frame, tag: string): Promise<ChartView> {
  await page.getByText("Live", { exact: true }).waitFor();
  return new ChartView(page, tag).drawn();
}

/** The tags of the cards that exist, in reading order. */
export function cardTags(page: Page): Promise<string[]> {
  return page.locator(".rb-card").evaluateAll((cards) => cards.map((card) => card.getAttribute("aria-label") ?? ""));
}

/** A run's row in the run list. */
export function runRow(page: Page, name: string): Locator {
  return page.getByRole("treeitem", { name, exact: true });
}

export function runColor(page: Page, name: string): Promise<string> {
  return runRow(page, name)
    .locator(".run-tick")
    .evaluate((tick) => getComputedStyle(tick).color);
}

/** The parameters of every request for a chart's data from now on. */
export function watchChartRequests(page: Page): URLSearchParams[] {
  const requests: URLSearchParams[] = [];
  page.on("request", (request) => {
    const url = new URL(request.url());
    if (url.pathname.endsWith("/scalars/chart")) requests.push(url.searchParams);
  });
  return requests;
}
