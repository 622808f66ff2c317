import { useState } from "preact/hooks";
import type { Setting } from "../state/address";

/** The shell and each tab are trees of their own, among which Preact's ids repeat. */
let groupsMade = 0;

/** One of a few options, all in view. `options` gives each value its label. */
export function Choice<T extends string>(props: {
  label: string;
  options: Partial<Record<T, string>>;
  setting: Setting<T>;
}) {
  const { label, options, setting } = props;
  const [group] = useState(() => `rb-choice-${groupsMade++}`);
  return (
    <div class="rb-choice" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={group}
            checked={setting.value === option}
            onChange={() => {
              setting.value = option;
            }}
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
