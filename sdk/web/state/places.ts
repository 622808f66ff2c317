// A place in the logs, such as that of a finding, as an address that needs to know nothing of the tab that shows it.

import { computed } from "@preact/signals";
import { type AddressChanges, addressWith, textSetting } from "./address";

export interface Place {
  /** A job or an earlier attempt. */
  run: string;
  /** Of a scalar. */
  tag?: string | null;
  step?: number | null;
}

const KEYS = { run: "at.run", tag: "at.tag", step: "at.step" };
const [run, tag, step] = [textSetting(KEYS.run), textSetting(KEYS.tag), textSetting(KEYS.step)];

export function changesFor(place: Partial<Place>): AddressChanges {
  return { [KEYS.run]: place.run, [KEYS.tag]: place.tag ?? undefined, [KEYS.step]: place.step?.toString() };
}

/** The `href` of a link to a place. The page then goes on to the view that some plugin's `locate` gives. */
export const addressOf = (place: Place) => addressWith(changesFor(place));

/** The place that the address asks for, until it has been located. */
export const wantedPlace = computed((): Place | undefined => {
  const hasStep = step.value !== "" && Number.isFinite(Number(step.value));
  return run.value ? { run: run.value, tag: tag.value || null, step: hasStep ? Number(step.value) : null } : undefined;
});
