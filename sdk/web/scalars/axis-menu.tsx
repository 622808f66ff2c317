import { Menu } from "../controls/menu";
import { NamePicker } from "../controls/name-picker";
import type { Setting } from "../state/address";
import { type Axis, axisName } from "./settings";

/** Chooses an x axis among some of the fixed ones and the scalars' `tags`. */
export function AxisMenu(props: {
  fixed: readonly Axis[];
  tags: readonly string[];
  setting: Setting<Axis>;
  /** What the button says while the axis is none of those. */
  otherwise: string;
}) {
  const { fixed, tags, setting, otherwise } = props;
  const isOffered = fixed.includes(setting.value) || setting.value.startsWith("tag:");
  const item = (along: Axis, close: () => void) => (
    <button
      key={along}
      type="button"
      class="rb-item"
      aria-pressed={along === setting.value}
      onClick={() => {
        setting.value = along;
        close();
      }}
    >
      <span class="rb-name">{axisName(along)}</span>
    </button>
  );
  return (
    <Menu label="Choose the x axis" face={isOffered ? `x: ${axisName(setting.value)}` : otherwise}>
      {(close) => (
        <>
          <NamePicker label="Find a tag" names={tags}>
            {(tag) => item(`tag:${tag}`, close)}
          </NamePicker>
          {fixed.map((along) => item(along, close))}
        </>
      )}
    </Menu>
  );
}
