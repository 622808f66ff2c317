// Where each heading and card goes. Positions are computed, not measured, so that only those in view need exist.

import { cardKey, type Group } from "./groups";

export interface Slot<T> {
  key: string;
  left: number;
  top: number;
  width: number;
  height: number;
  group: Group<T>;
  /** The card's tag. A group's heading has none. */
  item?: T;
}

const GAP = 12;
const HEADING_HEIGHT = 32;
/** While cards may still be added. A part of the third shows that there is more. */
const ROWS_IN_VIEW = 2.3;
const MIN_CARD_WIDTH = 316;
const CARD_HEIGHT = { min: 310, maxPerWidth: 0.9 };

/** A card, or the heading of a closed group. */
interface Cell<T> {
  group: Group<T>;
  item?: T;
  beginsGroup: boolean;
}

/** Small groups follow each other along a row. A larger one begins a new row. */
function rowsOf<T>(groups: readonly Group<T>[], closed: ReadonlySet<string>, columns: number): Cell<T>[][] {
  const rows: Cell<T>[][] = [];
  let row: Cell<T>[] | undefined;
  for (const group of groups) {
    const isClosed = closed.has(group.key);
    if (isClosed || group.standsAlone || group.members.length > columns) row = undefined;
    if (isClosed) rows.push([{ group, beginsGroup: true }]);
    const first = Math.min(group.firstRow ?? 0, columns);
    // Four cards in three columns look better as two and two.
    const rest = group.members.length - first;
    const length = group.standsAlone ? Math.ceil(rest / Math.ceil(rest / columns)) : columns;
    for (const [index, item] of isClosed ? [] : group.members.entries()) {
      if (!row || (first > 0 && index === first) || (index >= first && row.length === length)) {
        row = [];
        rows.push(row);
      }
      row.push({ group, item, beginsGroup: index === 0 });
    }
    if (group.standsAlone) row = undefined;
  }
  return rows;
}

/** Lays groups out in a grid for a view of some size. The slots come in reading order. */
export function layOut<T extends { tag: string }>(
  groups: readonly Group<T>[],
  closed: ReadonlySet<string>,
  { width, height: room }: { width: number; height: number },
): { slots: Slot<T>[]; height: number } {
  // With few tags, the cards grow rather than leave the view empty.
  const count = groups.reduce((sum, group) => sum + group.members.length, 0);
  const columns = Math.max(1, Math.min(count === 4 ? 2 : count, Math.floor((width - GAP) / (MIN_CARD_WIDTH + GAP))));
  const rows = rowsOf(groups, closed, columns);
  const isSettled = !groups.some((group) => group.firstRow);
  const share =
    (room - GAP) / (isSettled ? Math.max(rows.length, Math.ceil(count / columns)) : ROWS_IN_VIEW) -
    GAP -
    HEADING_HEIGHT;
  const height = Math.floor(
    Math.max(Math.min(share, isSettled ? (width / columns) * CARD_HEIGHT.maxPerWidth : share), CARD_HEIGHT.min),
  );

  const slots: Slot<T>[] = [];
  let top = 0;
  for (const row of rows) {
    // A short row is stretched, so that it leaves no hole. The last has nothing after it.
    const pitch = Math.floor(
      (width - GAP) / (row === rows.at(-1) && row[0]?.item && !row[0].group.standsAlone ? columns : row.length),
    );
    const hasHeading = row.some((cell) => cell.beginsGroup);
    const cardTop = top + (hasHeading ? HEADING_HEIGHT : GAP / 2);
    for (const [index, { group, item, beginsGroup }] of row.entries()) {
      const box = { left: GAP + index * pitch, width: pitch - GAP, group };
      if (beginsGroup) slots.push({ ...box, key: group.key, top, height: HEADING_HEIGHT });
      if (item) slots.push({ ...box, key: `${group.key}\n${cardKey(item)}`, top: cardTop, height, item });
    }
    top = row[0]?.item ? cardTop + height + GAP / 2 : cardTop;
  }
  return { slots, height: top + GAP };
}

/** The slots that reach into the band from `top` to `bottom`. */
export function slotsBetween<T>(slots: readonly Slot<T>[], top: number, bottom: number): Slot<T>[] {
  return slots.filter((slot) => slot.top + slot.height > top && slot.top < bottom);
}
