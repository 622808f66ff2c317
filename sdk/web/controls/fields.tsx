// Labelled controls for a setting or a signal.

import { useLayoutEffect, useState } from "preact/hooks";
import { reasonOf } from "../data/reason";
import type { Setting } from "../state/address";

/** A setting for a control whose value is worked out: it shows `value`, and hands what is chosen to `choose`. */
export function showing<T>(value: T, choose: (next: T) => void): Setting<T> {
  return Object.defineProperty({ value }, "value", { get: () => value, set: choose });
}

/** One of many options. `options` has each value with its label. */
export function Select<T extends string>(props: {
  label: string;
  options: readonly (readonly [value: T, label: string])[];
  setting: Setting<T>;
}) {
  const { label, options, setting } = props;
  return (
    <label class="rb-field">
      <span class="rb-muted">{label}</span>
      <select
        class="rb-input"
        aria-label={label}
        onChange={({ currentTarget }) => {
          setting.value = options[currentTarget.selectedIndex]?.[0] ?? setting.value;
        }}
      >
        {options.map(([value, text]) => (
          <option key={value} selected={value === setting.value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A number between two bounds. `shown` is written after it. */
export function Slider(props: {
  label: string;
  min: number;
  max: number;
  step: number;
  setting: Setting<number>;
  shown?: string;
}) {
  const { label, setting, shown, ...bounds } = props;
  return (
    <label class="rb-field rb-slider">
      <span class="rb-muted">{label}</span>
      <input
        type="range"
        aria-label={label}
        {...bounds}
        value={setting.value}
        onInput={({ currentTarget }) => {
          setting.value = currentTarget.valueAsNumber;
        }}
      />
      {shown !== undefined && <span class="rb-number">{shown}</span>}
    </label>
  );
}

const TYPING_PAUSE_MS = 250;

/**
 * A text that is stored after a pause in typing, once `check` has passed it. What that throws is shown in place, and
 * the setting stays as it was.
 */
export function CheckedInput(props: {
  label: string;
  placeholder: string;
  setting: Setting<string>;
  check?(text: string, signal: AbortSignal): unknown;
}) {
  const { label, placeholder, setting, check } = props;
  const stored = setting.value;
  const [typed, setTyped] = useState(stored);
  const [fault, setFault] = useState<string>();
  useLayoutEffect(() => setTyped(stored), [stored]);
  useLayoutEffect(() => {
    setFault(undefined);
    if (typed === stored) return;
    const stopper = new AbortController();
    const timer = setTimeout(async () => {
      try {
        await check?.(typed, stopper.signal);
        if (!stopper.signal.aborted) setting.value = typed;
      } catch (error) {
        if (!stopper.signal.aborted) setFault(reasonOf(error));
      }
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, [typed]);

  return (
    <div class="rb-filter rb-checked">
      <input
        type="search"
        aria-label={label}
        aria-invalid={fault !== undefined}
        placeholder={placeholder}
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {fault && <p role="alert">{fault}</p>}
    </div>
  );
}
