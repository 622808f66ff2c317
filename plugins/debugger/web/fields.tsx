// Small controls that both modes use.

import { detail, formatInteger, formatValue, type Health, type Setting, useLayoutEffect, useState } from "runboard";

interface PickerProps<T> {
  label: string;
  value: NoInfer<T>;
  options: readonly T[];
  nameOf?(option: NoInfer<T>): string;
  pick(option: NoInfer<T>): void;
}

export function Picker<T extends string>({ label, value, options, nameOf = String, pick }: PickerProps<T>) {
  return (
    <select
      class="rb-input debugger-picker"
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => pick(event.currentTarget.value as T)}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  );
}

/** Text that counts once it is entered, since half of it would be an error. It shows `usual` while the setting is empty. */
export function TextField(props: { label: string; hint: string; usual: string; setting: Setting<string> }) {
  const { label, hint, usual, setting } = props;
  const stored = setting.value || usual;
  const [typed, setTyped] = useState(stored);
  useLayoutEffect(() => setTyped(stored), [stored]);
  return (
    <label class="rb-field debugger-text-field" title={hint}>
      <span class="rb-muted">{label}</span>
      <input
        class="rb-input"
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => {
          setting.value = event.currentTarget.value.trim();
          setTyped(setting.value || usual);
        }}
      />
    </label>
  );
}

/** A pill's figures, spelt out. */
export function Figures({ health }: { health: Health }) {
  const { size, nan, negativeInfinity, positiveInfinity, min, mean, max, variance } = health;
  const faults = { NaN: nan, "-∞": negativeInfinity, "+∞": positiveInfinity };
  const statistics =
    size > detail.nonFiniteCount(health) ? { min, mean, max, std: variance && Math.sqrt(variance) } : {};
  return (
    <p class="debugger-figures">
      {Object.entries(faults).map(
        ([name, count]) =>
          count > 0 && (
            <strong key={name}>
              {name} in {formatInteger(count)} of {formatInteger(size)}{" "}
            </strong>
          ),
      )}
      {Object.entries(statistics).map(([name, value = Number.NaN]) => (
        <span key={name}>
          <span class="rb-muted">{name}</span> {formatValue(value, 4)}{" "}
        </span>
      ))}
    </p>
  );
}
