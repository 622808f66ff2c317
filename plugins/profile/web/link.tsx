// Links within the tab. They hold the whole address, so they stay in a notebook's frame and can be copied.

import { type AddressChanges, addressWith, type ComponentChildren, navigate } from "runboard";

interface LinkProps {
  to: AddressChanges;
  class?: string;
  title?: string;
  "aria-label"?: string;
  "aria-current"?: "page";
  children: ComponentChildren;
}

export function Link({ to, ...attributes }: LinkProps) {
  const onClick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  };
  return <a href={addressWith(to)} onClick={onClick} {...attributes} />;
}

/** The keys that point into one file, and mean nothing in another. */
const PLACES = [
  "window",
  "event",
  "area",
  "with",
  "pin",
  "collapse",
  "module",
  "instruction",
  "memory_zoom",
  "allocator",
];

/** The same view of another profile. Without a host, it is the run's first. */
export function inProfile(run: string, host?: string): AddressChanges {
  const cleared = Object.fromEntries(PLACES.map((key) => [`profile.${key}`, undefined]));
  return { ...cleared, "profile.run": run, "profile.host": host };
}

interface TimelineTarget {
  op?: string;
  category?: string;
  kernel?: string;
  /** In RE2's syntax. */
  search?: string;
  /** Microseconds since the trace's begin. */
  window?: readonly [number, number];
}

/** The timeline, showing this and nothing that an earlier link asked for. */
export function inTimeline({ op, category, kernel, search, window }: TimelineTarget): AddressChanges {
  return {
    "profile.view": "timeline",
    "profile.event": undefined,
    "profile.area": undefined,
    "profile.op": op,
    "profile.op_category": category,
    "profile.kernel": kernel,
    "profile.search": search,
    "profile.window": window?.map((micros) => Number(micros.toFixed(3))).join(),
  };
}

/** The HLO graph around an instruction. */
export function inHlo(module: string, instruction: string): AddressChanges {
  return { "profile.view": "hlo", "profile.module": module, "profile.instruction": instruction };
}
