// Logs that real trainers have written.

import { cpSync } from "node:fs";
import type { Page } from "playwright-core";
import type { Bench } from "./suite";

export function copyTrainerLogs(bench: Bench, framework: "hf" | "sb3" = "hf"): void {
  cpSync(`tests/fixtures/trainers/${framework}`, bench.logdir, { recursive: true });
}

export const button = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true }).first();
