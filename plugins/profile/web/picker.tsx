interface PickerProps {
  label: string;
  names: readonly string[];
  /** If it is not among the names, nothing is shown as chosen. */
  value: string | undefined;
  onPick(name: string): void;
}

/** One of some runs or hosts. */
export function Picker({ label, names, value, onPick }: PickerProps) {
  const chosen = value === undefined ? -1 : names.indexOf(value);
  return (
    <label class="rb-field profile-picker">
      <span class="rb-muted">{label}</span>
      <select
        class="rb-input"
        aria-label={label}
        title={value}
        value={chosen}
        onChange={(event) => onPick(names[Number(event.currentTarget.value)] ?? "")}
      >
        {chosen < 0 && (
          <option value={-1} disabled>
            Choose…
          </option>
        )}
        {names.map((name, index) => (
          <option key={name} value={index}>
            {name || "(no name)"}
          </option>
        ))}
      </select>
    </label>
  );
}
