// The controls above the timeline.

import { batch, type ComponentChildren, FilterInput, Icon, IconButton, type Setting, Toggle, urlOf } from "runboard";
import type { ViewProps } from "../settings";
import type { Camera } from "./camera";
import type { Scene } from "./scene";
import { alignStarts, collapsed, flat, hideFlows, laneFilter, otherHosts, visible } from "./settings";

const CONTROLS = {
  "W  S": "Zoom in and out, at the pointer",
  "A  D": "Pan",
  "Ctrl + wheel": "Zoom",
  "Shift + drag": "Pan",
  Drag: "Select an area, for its totals",
  "Double click": "Zoom to an event",
  F: "Zoom to the selection",
  "0": "Show the whole trace",
  "/": "Search",
  "N  Shift + N": "Next and previous match",
  "← ↑ → ↓": "Select a neighbour, the parent or a child",
  "[  ]": "Follow a flow back or on",
  Esc: "Select nothing",
};

const showFlows = {
  get value() {
    return !hideFlows.value;
  },
  set value(on) {
    hideFlows.value = !on;
  },
};

/** Forgets which lanes were opened or closed one by one, since that would now mean the opposite. */
function nestingIn({ sources }: Scene): Setting<boolean> {
  return {
    get value() {
      return !flat.value;
    },
    set value(on) {
      const groups = sources.flatMap(({ groups }) => groups.map(({ key }) => key));
      batch(() => {
        flat.value = !on;
        collapsed.value = new Set(groups.filter((key) => collapsed.value.has(key)));
      });
    },
  };
}

function HostMenu({ host, hosts }: ViewProps) {
  const others = hosts.filter((each) => each !== host);
  const shown = others.filter((each) => otherHosts.value.has(each));
  const show = (chosen: readonly string[]) => {
    otherHosts.value = new Set(chosen);
  };
  const align = {
    get value() {
      return alignStarts.value;
    },
    set value(on) {
      batch(() => {
        alignStarts.value = on;
        visible.value = undefined;
      });
    },
  };
  return (
    <details class="timeline-menu" name="timeline-menu">
      <summary class="rb-button">
        Hosts: {shown.length + 1} of {hosts.length}
      </summary>
      <div>
        {hosts.map((each) => (
          <label key={each} class="rb-field">
            <input
              type="checkbox"
              checked={each === host || shown.includes(each)}
              disabled={each === host}
              onChange={() => otherHosts.toggle(each)}
            />
            <span class="rb-name">{each}</span>
          </label>
        ))}
        <footer>
          <Toggle label="Align starts" hint="For hosts whose clocks disagree" setting={align} />
          <button type="button" class="rb-button" onClick={() => show(shown.length < others.length ? others : [])}>
            {shown.length < others.length ? "Show all" : "Show one"}
          </button>
        </footer>
      </div>
    </details>
  );
}

function Help() {
  return (
    <details class="timeline-menu" name="timeline-menu">
      <summary class="rb-quiet" title="Keys and mouse" aria-label="Keys and mouse">
        <Icon name="info" />
      </summary>
      <dl>
        {Object.entries(CONTROLS).map(([keys, effect]) => (
          <div key={keys}>
            <dt>{keys}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

export function Toolbar({ camera, children, ...view }: ViewProps & { camera: Camera; children: ComponentChildren }) {
  const { run, host, hosts } = view;
  const download = urlOf("data/plugin/profile/data", { run, host, tag: "trace_viewer", download: 1 });
  return (
    <div class="timeline-toolbar">
      <FilterInput label="Filter tracks" setting={laneFilter} />
      {children}
      <Toggle label="Nesting" hint="Without it, each track is one row high" setting={nestingIn(camera.scene)} />
      <Toggle label="Flows" hint="Arrows, such as from a launch to its kernel" setting={showFlows} />
      <span>
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.zoom(2)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.zoom(0.5)} />
        <IconButton icon="fit" label="Show the whole trace" onClick={() => camera.show(camera.scene.home)} />
      </span>
      {hosts.length > 1 && <HostMenu {...view} />}
      <a class="rb-button" href={download} download title="The whole trace, as Chrome JSON">
        Download JSON
      </a>
      <Help />
    </div>
  );
}
