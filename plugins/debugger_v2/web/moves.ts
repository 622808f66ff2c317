// Moving along a timeline, by button or key.

import { reasonOf, signal, useEffect, useRef } from "runboard";
import { ask, type Dump } from "./api";
import { currentPlace, goTo, listQuery, moveTo } from "./settings";

const PAGE_ROWS = 25;
const ALL_THE_WAY = 2 ** 31 - 1;

const ROWS_BY_KEY: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  j: 1,
  k: -1,
  PageDown: PAGE_ROWS,
  PageUp: -PAGE_ROWS,
  End: ALL_THE_WAY,
  Home: -ALL_THE_WAY,
};
const ALERTS_BY_KEY: Record<string, number> = { n: 1, p: -1 };

/** Why the last move failed, if it did. */
export const moveFault = signal("");

let lastMove = Promise.resolve();
let movesUnderWay = 0;

/** Moves by some of the rows that `query` leaves. Each move waits for the one before, so that no key press is lost. */
function move({ run, overview }: Dump, by: number, query: ReturnType<typeof listQuery>, arrive = moveTo): void {
  movesUnderWay++;
  lastMove = lastMove.then(async () => {
    try {
      const { timeline, index } = currentPlace(overview);
      const found = await ask<{ index: number } | null>("seek", { run, timeline, index, by, ...query });
      if (found) arrive({ timeline, index: found.index });
      moveFault.value = "";
    } catch (error) {
      moveFault.value = reasonOf(error);
    }
    movesUnderWay--;
  });
}

export function moveByAlerts(dump: Dump, by: number): void {
  move(dump, by, { ...listQuery(), alerts: 1 }, goTo);
}

function isForThePage(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return false;
  const isLetter = event.key.length === 1;
  return !event.target.closest(`select, input:not([type=checkbox])${isLetter ? "" : ", .rb-rows"}`);
}

/** Listens for the keys that move, wherever the focus is, unless a control there needs them. */
export function useKeys(dump: Dump): void {
  const latest = useRef(dump);
  latest.current = dump;
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const [rows, alerts] = [ROWS_BY_KEY[event.key], ALERTS_BY_KEY[event.key]];
      if (!(rows || alerts || event.key === "f") || !isForThePage(event)) return;
      event.preventDefault();
      if (event.repeat && movesUnderWay > 0) return; // Or the page would run on after the key is let go.
      if (rows) move(latest.current, rows, listQuery());
      else if (alerts) moveByAlerts(latest.current, alerts);
      else if (latest.current.overview.first_alert) goTo(latest.current.overview.first_alert);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
