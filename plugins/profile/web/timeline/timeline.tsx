// The timeline of one host, or of several on one clock.

import { Empty, reasonOf, useLive, useMemo, useRef, View } from "runboard";
import { fetchProfile, filesVersion } from "../request";
import type { ViewProps } from "../settings";
import { AreaPanel } from "./area-panel";
import { arrange } from "./arrange";
import { Camera, laneTest } from "./camera";
import { EventPanel } from "./event-panel";
import { type Outlined, type Scene, sceneOf } from "./scene";
import { SearchBox } from "./search-box";
import { alignStarts, collapsed, flat, laneFilter, otherHosts, pinned, selectedArea, selectedEvent } from "./settings";
import { Stage } from "./stage";
import { Toolbar } from "./toolbar";
import { useSearch } from "./use-search";
import type { EventDetails, Outline } from "./wire";
import "./timeline.css";

interface Outlines {
  main: Outline;
  all: Outlined[];
  /** Why some other host is not among them. */
  faults: string[];
}

function useOutlines({ run, host, hosts }: ViewProps) {
  const others = hosts.filter((each) => each !== host && otherHosts.value.has(each));
  const load = async (signal: AbortSignal): Promise<Outlines> => {
    const fetchOutline = (name: string) => fetchProfile<Outline>("timeline/outline", { run, host: name }, signal);
    const main = await fetchOutline(host);
    const all = [{ run, host, outline: main }];
    const faults: string[] = [];
    for (const other of others) {
      await fetchOutline(other).then(
        (outline) => all.push({ run, host: other, outline }),
        (error) => faults.push(`${other} is not shown: ${reasonOf(error)}`),
      );
    }
    return { main, all: all.sort((a, b) => hosts.indexOf(a.host) - hosts.indexOf(b.host)), faults };
  };
  return useLive(load, [run, host, others], filesVersion.value);
}

function useSelectedEvent(scene: Scene) {
  const { id, host } = selectedEvent.value ?? {};
  const source = scene.sources.find((each) => each.host === host);
  const question = source && { run: source.run, host, id };
  const details = useLive(
    async (signal) =>
      question && { source, place: await fetchProfile<EventDetails>("timeline/event", question, signal) },
    question,
    scene,
  );
  const selected = source && details.state === "ready" ? details.value : undefined;
  return {
    details: source && details,
    selected: selected && scene.sources.includes(selected.source) ? selected : undefined,
  };
}

function Workspace({ outlines, ...view }: ViewProps & { outlines: Outlines }) {
  const { all, main, faults } = outlines;
  const camera = useMemo(() => new Camera(sceneOf(all, main, alignStarts.value)), [outlines, alignStarts.value]);
  const { scene } = camera;
  const arrangement = useMemo(
    () =>
      arrange(scene, {
        pinned: pinned.value,
        collapsed: collapsed.value,
        isFlat: flat.value,
        passes: laneTest(laneFilter.value),
      }),
    [scene, pinned.value, collapsed.value, flat.value, laneFilter.value],
  );
  const { details, selected } = useSelectedEvent(scene);
  const search = useSearch(camera, selected);
  const searchInput = useRef<HTMLInputElement>(null);
  const area = selectedArea.value;

  return (
    <div class="timeline">
      <Toolbar {...view} camera={camera}>
        <SearchBox camera={camera} state={search} input={searchInput} />
      </Toolbar>
      {faults.map((fault) => (
        <p key={fault} class="timeline-fault" role="alert">
          {fault}
        </p>
      ))}
      {scene.sources.some(({ lanes }) => lanes.size > 0) ? (
        <Stage
          camera={camera}
          arrangement={arrangement}
          selected={selected}
          query={search.found.state === "ready" ? search.found.value?.query : undefined}
          step={search.step}
          focusSearch={() => searchInput.current?.focus()}
        />
      ) : (
        <Empty title="This trace has no events">Profile while the program is at work, or for longer.</Empty>
      )}
      {details ? (
        <EventPanel camera={camera} of={details} />
      ) : (
        area && <AreaPanel camera={camera} arrangement={arrangement} area={area} />
      )}
    </div>
  );
}

export function Timeline(view: ViewProps) {
  return <View of={useOutlines(view)}>{(outlines) => <Workspace {...view} outlines={outlines} />}</View>;
}
