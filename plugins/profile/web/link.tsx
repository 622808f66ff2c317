// Links within the tab. They hold the whole address, so they stay in a notebook's frame and can be copied.

import { type AddressChanges, addressWith, type ComponentChildren, navigate } from "runboard";

interface LinkProps {
  to: AddressChanges;
  class?: string;
  title?: string;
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
