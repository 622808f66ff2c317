import type { Setting } from "../state/address";
import { Icon, type IconName } from "./icon";
import "./controls.css";

/** A button that shows only an icon. Give `pressed` if it turns something on and off. */
export function IconButton(props: { icon: IconName; label: string; pressed?: boolean; onClick(): void }) {
  const { icon, label, pressed, onClick } = props;
  return (
    <button type="button" class="rb-quiet" title={label} aria-label={label} aria-pressed={pressed} onClick={onClick}>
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
