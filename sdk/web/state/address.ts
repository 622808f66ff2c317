// The view's state, kept in the address's fragment so that a link or a reload brings back the same view.
// A dashboard's keys begin with its name, as in `scalars.smoothing`.

import { computed, signal } from "@preact/signals";
import { formatFragment, parseFragment } from "./fragment";

/** A piece of the view. Reading `value` subscribes, as with a signal; writing it changes the address. */
export interface Setting<T> {
  value: T;
}

/** Browsers refuse a flood of history changes, which a dragged slider would be. */
const WRITE_INTERVAL_MS = 350;

const fragment = signal(parseFragment(location.hash));
let throttled = false;
/** The hash that the address had when a setting changed, until that change is written. */
let staleHash: string | undefined;

/** A link changes the address some time before `hashchange` says so. A write in between would undo the link. */
const isWriteDue = () => staleHash === location.hash;

addEventListener("hashchange", () => {
  staleHash = undefined;
  fragment.value = parseFragment(location.hash);
});

function replaceAddress(): void {
  staleHash = undefined;
  try {
    history.replaceState(null, "", `#${formatFragment(fragment.peek())}`);
  } catch {
    // A sandboxed frame may forbid it. The view works on without an address.
  }
}

function writeAddress(): void {
  staleHash = location.hash;
  if (throttled) return;
  throttled = true;
  queueMicrotask(() => {
    setTimeout(() => {
      throttled = false;
      if (isWriteDue()) writeAddress();
    }, WRITE_INTERVAL_MS);
    if (isWriteDue()) replaceAddress();
  });
}

/** New values for some keys of the address. Undefined removes a key. */
export type AddressChanges = Readonly<Record<string, string | readonly string[] | undefined>>;

/** The whole address with some keys changed, as the `href` of a link. Calling it subscribes to the address. */
export function addressWith(changes: AddressChanges): string {
  const changed = new Map(fragment.value);
  for (const [key, value] of Object.entries(changes)) changed.set(key, [value ?? []].flat());
  return `#${formatFragment(changed)}`;
}

/** Goes there as a link would: unlike writing a setting, it leaves an entry for Back to return to. */
export function navigate(changes: AddressChanges): void {
  if (isWriteDue()) replaceAddress();
  const address = addressWith(changes);
  location.hash = address;
  fragment.value = parseFragment(address);
}

/** Changes several keys at once, and leaves no entry for Back. */
export function redirect(changes: AddressChanges): void {
  fragment.value = parseFragment(addressWith(changes));
  replaceAddress();
}

/**
 * A setting of any type, stored as the values of `key`. `parse` must cope with whatever someone types there;
 * `format` returns no values for the default, which keeps addresses short.
 */
export function setting<T>(
  key: string,
  parse: (values: readonly string[]) => T,
  format: (value: T) => readonly string[],
): Setting<T> {
  // Two steps, so that a change to another key does not parse this one into a new object.
  const values = computed(() => fragment.value.get(key));
  const parsed = computed(() => parse(values.value ?? []));
  return {
    get value() {
      return parsed.value;
    },
    set value(value) {
      fragment.value = new Map(fragment.peek()).set(key, format(value));
      writeAddress();
    },
  };
}

/** Text, empty by default. */
export function textSetting(key: string): Setting<string> {
  return setting(
    key,
    ([text]) => text ?? "",
    (text) => (text ? [text] : []),
  );
}

/** On or off, off by default. */
export function flagSetting(key: string): Setting<boolean> {
  return setting(
    key,
    ([text]) => text === "1",
    (on) => (on ? ["1"] : []),
  );
}

/** A number, held between `min` and `max`. */
export function numberSetting(key: string, limits: { initial: number; min: number; max: number }): Setting<number> {
  const { initial, min, max } = limits;
  return setting(
    key,
    ([text]) => (text && Number.isFinite(Number(text)) ? Math.min(Math.max(Number(text), min), max) : initial),
    (number) => (number === initial ? [] : [String(number)]),
  );
}

/** One of a few words, the first by default. */
export function choiceSetting<T extends string>(key: string, choices: readonly [T, ...T[]]): Setting<T> {
  return setting(
    key,
    ([text]) => choices.find((choice) => choice === text) ?? choices[0],
    (choice) => (choice === choices[0] ? [] : [choice]),
  );
}

/** A set of names, in the order they were added. */
export function setSetting(key: string): Setting<ReadonlySet<string>> & { toggle(name: string): void } {
  const names = setting<ReadonlySet<string>>(
    key,
    (values) => new Set(values),
    (set) => [...set],
  );
  return Object.assign(names, {
    toggle(name: string) {
      const next = new Set(names.value);
      if (next.has(name)) next.delete(name);
      else next.add(name);
      names.value = next;
    },
  });
}
