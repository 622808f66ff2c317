import { useLayoutEffect, useState } from "preact/hooks";
import type { Setting } from "../state/address";
import { compilePattern } from "../state/pattern";
import { Icon } from "./icon";

/** A box for a regular expression. A faulty one is explained in place and not stored, so the view stays as it was. */
export function FilterInput({ label, setting }: { label: string; setting: Setting<string> }) {
  const stored = setting.value;
  const [typed, setTyped] = useState(stored);
  useLayoutEffect(() => setTyped(stored), [stored]);
  const { fault } = compilePattern(typed);

  return (
    <div class="rb-filter">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        aria-invalid={fault !== undefined}
        placeholder={`${label} (regex)`}
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget: { value } }) => {
          setTyped(value);
          if (!compilePattern(value).fault) setting.value = value;
        }}
      />
      {fault && <p role="alert">Not a regular expression: {fault}</p>}
    </div>
  );
}
