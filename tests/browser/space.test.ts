// The two tabs that draw in 3D.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { field, integerField, numbers } from "./support/logs";
import { bitmap, huesOf, inkOf } from "./support/pictures";
import { type Bench, becomes, eventually, suite } from "./support/suite";

function mesh(name: string, parts: { vertices: number[]; faces?: number[]; colors?: number[] }): Buffer[] {
  return [parts.vertices, parts.faces, parts.colors].flatMap((values, index) => {
    const series = {
      plugin: "mesh",
      tag: `${name}_${index}`,
      content: Buffer.concat([field(2, name), integerField(3, index + 1)]),
    };
    return values ? numbers(series, 0, [1, values.length / 3, 3], values) : [];
  });
}

const view = (page: Page, name: string) => page.getByRole("application", { name, exact: true });

suite("the Mesh tab", (test) => {
  test("draws surfaces and clouds in their colours, turns them, and names a face that is out of range", async (bench) => {
    const vertices = [0, 0, 0, 1, 0, 0, 0, 1, 0];
    bench
      .run("a")
      .append(
        ...mesh("surface", { vertices, faces: [0, 1, 2], colors: [0, 200, 0, 0, 200, 0, 0, 200, 0] }),
        ...mesh("cloud", { vertices, colors: [200, 0, 0, 200, 0, 0, 0, 0, 200] }),
        ...mesh("broken", { vertices, faces: [0, 1, 7] }),
      );
    const page = await bench.open("tab=mesh&mesh.point_size=10");
    await becomes(() => huesOf(view(page, "cloud")), ["red", "blue"]);
    await page.getByText("A face names vertex 7, but the mesh has only 3 vertices.").waitFor();
    const area = async () => (await inkOf(view(page, "surface"))).green;
    await eventually(async () => assert.ok((await area()) > 2000));
    const before = await area();
    await view(page, "surface").dragTo(view(page, "surface"), {
      sourcePosition: { x: 150, y: 100 },
      targetPosition: { x: 115, y: 100 },
    });
    await eventually(async () => assert.ok((await area()) < 0.8 * before));
  });
});

/** Two tight clusters in 5 dimensions, far apart: of class "a", which is drawn blue, and of "b", which is orange. */
function writeClusters(bench: Bench, count: number, more = ""): void {
  const points = Array.from({ length: count }, (_, point) => point);
  const vector = (point: number) => [point % 2 ? 9 : -9, ...[3, 5, 7, 11].map((rate) => Math.sin(point * rate))];
  mkdirSync(bench.logdir, { recursive: true });
  const write = (name: string, content: string | Buffer) => writeFileSync(join(bench.logdir, name), content);
  write("v.tsv", points.map((point) => vector(point).join("\t")).join("\n"));
  write("m.tsv", `\ufeffword\tclass\r\n${points.map((point) => `<w${point}>\t${"ab"[point % 2]}\r\n`).join("")}\r\n`);
  write("sprite.bmp", bitmap(40, 40, [0, 200, 0]));
  write(
    "projector_config.pbtxt",
    `embeddings { tensor_name: "words" tensor_path: "v.tsv" metadata_path: "m.tsv" ${more} }`,
  );
}

const settled = (page: Page) =>
  page.locator("[aria-label=Projection][aria-busy=false] .rb-space[aria-busy=false]").waitFor();

suite("the Projector tab", (test) => {
  test("PCA parts the classes, and a search leads to a point and its neighbours", async (bench) => {
    writeClusters(bench, 300);
    const page = await bench.open("tab=projector&projector.space=2d");
    const halves = () =>
      Promise.all([huesOf(view(page, "words"), { x: [0, 0.5] }), huesOf(view(page, "words"), { x: [0.5, 1] })]);
    await becomes(halves, [["blue"], ["red"]]);
    await page.getByText("300 points, 5 dimensions").waitFor();

    await page.getByLabel("Search labels").fill("<w17>");
    await page.getByRole("group", { name: "Matches" }).getByRole("button", { name: "<w17>" }).click();
    const neighbors = page.getByRole("group", { name: "Nearest neighbours" }).locator(".rb-name");
    await becomes(() => neighbors.count(), 20);
    assert.ok((await neighbors.allTextContents()).every((label) => /[13579]>$/.test(label)));
    await view(page, "words").getByText("<w17>").waitFor();
  });

  test("shows the server's progress, and asks again until it has the components", async (bench) => {
    writeClusters(bench, 300);
    const page = await bench.open("tab=scalars");
    let isSlow = true;
    await page.route(/projector\/pca/, async (route) => {
      await new Promise((resolve) => setTimeout(resolve, 50));
      await (isSlow ? route.fulfill({ status: 202, json: { work: "Reading", progress: 0.25 } }) : route.continue());
    });
    await page.evaluate(() => location.assign("#tab=projector"));
    await page.getByText("Reading… 25%").waitFor();
    isSlow = false;
    await page.getByText("300 points, 5 dimensions").waitFor();
  });

  test("UMAP lays out in a worker, and keeps the classes apart", async (bench) => {
    writeClusters(bench, 300);
    const page = await bench.open("tab=projector&projector.space=2d");
    await settled(page);
    const byPca = await inkOf(view(page, "words"), { x: [0.2, 0.8] });
    assert.equal(byPca.vivid, 0);
    await Promise.all([page.waitForEvent("worker"), page.getByLabel("UMAP").check()]);
    await eventually(async () => assert.ok((await inkOf(view(page, "words"), { x: [0.2, 0.8] })).vivid > 100));
    await settled(page);
    assert.deepEqual(await huesOf(view(page, "words")), ["red", "blue"]);
  });

  test("shows sprites, and without its labels still shows the points", async (bench) => {
    writeClusters(bench, 16, `sprite { image_path: "sprite.bmp" single_image_dim: [10, 10] }`);
    writeFileSync(join(bench.logdir, "m.tsv"), "only\n");
    const page = await bench.open("tab=projector");
    await eventually(async () => assert.ok((await inkOf(view(page, "words"))).green > 2000));
    await page.getByText("the metadata has 1 line for 16 points").waitFor();
  });
});
