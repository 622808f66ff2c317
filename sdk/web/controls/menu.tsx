import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import "./controls.css";

const MARGIN = 8;
const CONTROLS = "input, select, button, a";

interface Props {
  /** Names the button, and is shown on it unless there is a `face`. */
  label: string;
  face?: ComponentChildren;
  /** The button's class. */
  look?: "rb-button" | "rb-quiet";
  /** It exists only while the menu is open. */
  children(close: () => void): ComponentChildren;
}

/** A button that opens a small sheet above all else. Escape, or a click outside, closes it. */
export function Menu({ label, face = label, look = "rb-button", children }: Props) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const sheet = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (button.current) button.current.popoverTargetElement = sheet.current;
  }, []);
  useLayoutEffect(() => {
    const [anchor, element] = [button.current?.getBoundingClientRect(), sheet.current];
    if (!open || !anchor || !element) return;
    const fit = (wanted: number, size: number, room: number) =>
      Math.max(MARGIN, Math.min(wanted, room - size - MARGIN));
    const place = () => {
      element.style.left = `${fit(anchor.left, element.offsetWidth, innerWidth)}px`;
      element.style.top = `${fit(anchor.bottom + MARGIN / 2, element.offsetHeight, innerHeight)}px`;
    };
    let entered = false;
    // Again when the size changes, since lazy content comes after the opening.
    const settle = () => {
      place();
      if (entered) return;
      const first = element.querySelector<HTMLElement>(CONTROLS);
      first?.focus();
      entered = first !== null;
    };
    settle();
    const observer = new ResizeObserver(settle);
    observer.observe(element);
    return () => observer.disconnect();
  }, [open]);

  return (
    <>
      <button type="button" class={look} ref={button} title={label} aria-label={label} aria-expanded={open}>
        {face}
      </button>
      <div
        class="rb-menu"
        popover="auto"
        role="dialog"
        aria-label={label}
        ref={sheet}
        onToggle={(event) => setOpen(event.newState === "open")}
      >
        {open && children(() => sheet.current?.hidePopover())}
      </div>
    </>
  );
}
