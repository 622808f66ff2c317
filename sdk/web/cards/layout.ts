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
const MIN_CARD_WIDTH = 316;
const CARD_HEIGHT = { min: 290, maxPerWidth: 0.9 };

/** Lays groups out in a grid for a view of some size. The slots come in reading order. */
export function layOut<T extends { tag: string }>(
  groups: readonly Group<T>[],
  closed: ReadonlySet<string>,
  { width, height: room }: { width: number; height: number },
): { slots: Slot<T>[]; height: number } {
  // With few tags, the cards grow rather than leave the view empty.
  const largest = groups.reduce((most, group) => Math.max(most, group.members.length), Math.min(groups.length, 2));
  const columns = Math.max(1, Math.min(largest, Math.floor((width - GAP) / (MIN_CARD_WIDTH + GAP))));
  const pitch = Math.floor((width - GAP) / columns);
  const rowsOf = (group: Group<T>) => Math.ceil(group.members.length / columns);
  const rows = groups.reduce((sum, group) => sum + rowsOf(group), 0);
  const share = (room - groups.length * HEADING_HEIGHT - GAP) / rows - GAP;
  const height = Math.floor(Math.max(Math.min(share, pitch * CARD_HEIGHT.maxPerWidth), CARD_HEIGHT.min));

  const slots: Slot<T>[] = [];
  let top = 0;
  for (const group of groups) {
    slots.push({ key: group.key, left: GAP, top, width: width - 2 * GAP, height: HEADING_HEIGHT, group });
    top += HEADING_HEIGHT;
    if (closed.has(group.key)) continue;
    for (const [index, item] of group.members.entries()) {
      slots.push({
        key: `${group.key}\n${cardKey(item)}`,
        left: GAP + (index % columns) * pitch,
        top: top + Math.floor(index / columns) * (height + GAP),
        width: pitch - GAP,
        height,
        group,
        item,
      });
    }
    top += rowsOf(group) * (height + GAP) - GAP / 2;
  }
  return { slots, height: top + GAP };
}

/** The slots that reach into the band from `top` to `bottom`. */
export function slotsBetween<T>(slots: readonly Slot<T>[], top: number, bottom: number): Slot<T>[] {
  return slots.filter((slot) => slot.top + slot.height > top && slot.top < bottom);
}
