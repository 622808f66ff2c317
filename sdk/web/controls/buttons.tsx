import type { Setting } from "../state/address";
import { Icon, type IconName } from "./icon";
import "./controls.css";

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** Give it if the button turns something on and off. */
  pressed?: boolean;
  disabled?: boolean;
  onClick(): void;
}

/** A button that shows only an icon. */
export function IconButton({ icon, label, pressed, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="rb-quiet" title={label} aria-label={label} aria-pressed={pressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

/** A labelled check box. `hint` says more, on hover. */
export function Toggle({ label, hint, setting }: { label: string; hint?: string; setting: Setting<boolean> }) {
  return (
    <label class="rb-field" title={hint}>
      <input
        type="checkbox"
        checked={setting.value}
        onChange={(event) => {
          setting.value = event.currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}
