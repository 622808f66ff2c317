// The keyboard: W, A, S and D move the window for as long as they are held.

import { useEffect, useRef } from "runboard";
import type { Camera } from "./camera";

/** By their place, so that they work on any layout. */
const MOVES: Readonly<Record<string, { pan: number; zoom: number }>> = {
  KeyW: { pan: 0, zoom: -1 },
  KeyS: { pan: 0, zoom: 1 },
  KeyA: { pan: -1, zoom: 0 },
  KeyD: { pan: 1, zoom: 0 },
};
const WINDOWS_PER_SECOND = 1.1;
const DOUBLINGS_PER_SECOND = 4.5;
/** A tap moves as far as holding for this long would. */
const TAP_SECONDS = 0.12;
/** The share of the way that is left after a second. */
const EASING = 1e-9;

/** Glides on by what it is owed, so that a tap is as smooth as a hold. */
class Glide {
  readonly held = new Set<string>();
  #owed = { pan: 0, zoom: 0 };
  #frame: number | undefined;

  constructor(readonly move: (pan: number, zoom: number) => void) {}

  press(code: string): void {
    if (this.held.has(code)) return;
    this.held.add(code);
    this.#owe(code, TAP_SECONDS);
    if (this.#frame === undefined) this.#schedule();
  }

  stop(): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
  }

  #owe(code: string, seconds: number): void {
    const { pan = 0, zoom = 0 } = MOVES[code] ?? {};
    this.#owed = { pan: this.#owed.pan + pan * seconds, zoom: this.#owed.zoom + zoom * seconds };
  }

  #schedule(): void {
    const began = performance.now();
    this.#frame = requestAnimationFrame(() => this.#advance(Math.min((performance.now() - began) / 1000, 0.1)));
  }

  #advance(seconds: number): void {
    for (const code of this.held) this.#owe(code, seconds);
    const { pan, zoom } = this.#owed;
    const isOver = this.held.size === 0 && Math.abs(pan) + Math.abs(zoom) < 1e-3;
    const left = isOver ? 0 : EASING ** seconds;
    this.#owed = { pan: pan * left, zoom: zoom * left };
    this.#frame = undefined;
    if (!isOver) this.#schedule();
    this.move(pan * (1 - left), zoom * (1 - left));
  }
}

function isForElsewhere({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const takesKeys = "input:not([type=checkbox], [type=radio]), textarea, select, dialog";
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(takesKeys) !== null);
}

interface Keys {
  camera: Camera;
  /** Where a zoom is centred, as a part of the window. */
  anchor(): number;
  /** By the key's character, in lower case. */
  commands: Readonly<Record<string, (event: KeyboardEvent) => void>>;
}

export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    const glide = new Glide((pan, zoom) => {
      const { camera, anchor } = latest.current;
      if (pan) camera.pan(pan * WINDOWS_PER_SECOND);
      if (zoom) camera.zoom(2 ** (zoom * DOUBLINGS_PER_SECOND), anchor());
    });
    const onKeyDown = (event: KeyboardEvent) => {
      if (isForElsewhere(event)) return;
      const command = latest.current.commands[event.key.toLowerCase()];
      if (event.code in MOVES) glide.press(event.code);
      else if (command) command(event);
      else return;
      event.preventDefault();
    };
    const stopper = new AbortController();
    const { signal } = stopper;
    addEventListener("keydown", onKeyDown, { signal });
    addEventListener("keyup", ({ code }) => glide.held.delete(code), { signal });
    addEventListener("blur", () => glide.held.clear(), { signal });
    return () => {
      stopper.abort();
      glide.stop();
    };
  }, []);
}
