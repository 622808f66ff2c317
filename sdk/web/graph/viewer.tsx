// The graph viewer: a toolbar, the drawing, and a panel beside it.

import { batch, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Choice } from "../controls/choice";
import { showing } from "../controls/fields";
import { FilterInput } from "../controls/filter-input";
import { Icon } from "../controls/icon";
import { Menu } from "../controls/menu";
import { Empty, View } from "../controls/states";
import type { Loaded } from "../data/live-request";
import { reasonOf } from "../data/reason";
import type { Parameters } from "../data/requests";
import { useLive } from "../data/use-live";
import { formatCount } from "../format";
import { theme } from "../state/theme";
import { download } from "./download";
import { Drawing } from "./drawing";
import { CurrentRing, Pills } from "./marks";
import { type GraphColoring, Hues, paintOf } from "./paint";
import { Legend, Matches, NodeDetails, Overview } from "./panel";
import type { GraphViewerProps } from "./props";
import { Stage } from "./stage";
import type { Focus } from "./use-camera";
import { type Drawn, useScene } from "./use-scene";
import { ask, type Details, type Found, type Summary } from "./wire";

const TRACES = { off: "No trace", inputs: "Upstream", outputs: "Downstream" };

function coloringsOf(summary: Summary): Record<string, string> {
  return {
    structure: "Structure",
    op: "Op",
    device: "Device",
    ...(summary.has_time && { time: "Time" }),
    ...(summary.has_memory && { memory: "Memory" }),
  };
}

const answerOf = <T,>(loaded: Loaded<T>) => (loaded.state === "ready" ? loaded.value : undefined);

function Failure({ of }: { of: Loaded<unknown> }) {
  if (of.state !== "failed") return null;
  return (
    <p class="rb-graph-note" role="alert">
      {of.reason}
    </p>
  );
}

function Explorer(props: GraphViewerProps & { drawn: Drawn; isCurrent: boolean }) {
  const { source, revision, opened, selected, coloring, search, name = "graph", drawn, isCurrent } = props;
  const { current, health } = props;
  const { summary, scene } = drawn;
  const element = useRef<HTMLDivElement>(null);
  const trace = useSignal<keyof typeof TRACES>("off");
  const id = selected.value;
  const [focus, setFocus] = useState<Focus | undefined>(id ? { id } : undefined);
  const [saveFailure, setSaveFailure] = useState("");

  const useAnswer = <T,>(path: string, parameters: Parameters | false) =>
    useLive(
      async (signal) => (parameters ? ask<T>(source, path, parameters, signal) : undefined),
      [source, parameters],
      revision,
    );
  const item = useAnswer<Details>("item", id !== "" && { id });
  const currentItem = answerOf(useAnswer<Details>("item", !!current && { id: current }));
  const found = useAnswer<Found>("search", search.value !== "" && { pattern: search.value, id: scene.opened });
  const traced = useAnswer<Found>(
    "trace",
    id !== "" && trace.value !== "off" && { from: id, direction: trace.value, id: scene.opened },
  );
  const [details, matches, reached] = [answerOf(item), answerOf(found), answerOf(traced)];
  const lit = useMemo(() => (reached || matches) && new Set((reached ?? matches)?.lit), [reached, matches]);

  const colorings = coloringsOf(summary);
  const shownColoring = coloring.value in colorings ? coloring.value : "structure";
  const hues = useMemo(() => new Hues(), []);
  const paint = useMemo(
    () => paintOf(scene, summary, shownColoring, theme.value, hues),
    [drawn, shownColoring, theme.value],
  );

  const openNow = () => new Set(opened.value ?? summary.open);
  const openAround = ({ ancestors }: Details) => {
    const open = openNow();
    if (ancestors.some((ancestor) => !open.has(ancestor))) opened.value = new Set([...open, ...ancestors]);
  };
  // A node that a link or a search selects may lie in closed groups.
  useLayoutEffect(() => {
    if (details?.id === id) openAround(details);
  }, [details?.id, focus]);
  // When the viewer opens, a selection goes before the current node.
  const currentAtFirst = useRef(id ? current : undefined);
  useLayoutEffect(() => {
    if (!currentItem || currentItem.id === currentAtFirst.current) return;
    currentAtFirst.current = undefined;
    openAround(currentItem);
    setFocus({ id: currentItem.id });
  }, [currentItem?.id]);
  // What the caller selects may be out of view, unlike what is clicked here.
  const selectedHere = useRef(id);
  useLayoutEffect(() => {
    if (id !== "" && id !== selectedHere.current) setFocus({ id });
    selectedHere.current = id;
  }, [id]);

  const select = (next: string) => {
    selectedHere.current = next;
    selected.value = next;
  };
  const reveal = (next: string) => {
    select(next);
    setFocus({ id: next });
  };
  const toggle = (group: string) => {
    if (!scene.nodes.get(group)?.item.opens) return;
    const open = openNow();
    if (open.has(group)) open.delete(group);
    else open.add(group);
    batch(() => {
      opened.value = open;
      reveal(group);
    });
  };
  const save = (format: "png" | "svg") => {
    const drawing = element.current?.querySelector(".rb-graph-drawing");
    setSaveFailure("");
    if (drawing) download(drawing, scene, paint.page, name, format).catch((error) => setSaveFailure(reasonOf(error)));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const inField = event.target instanceof HTMLInputElement;
    if (event.key === "/" && !inField) {
      event.preventDefault();
      element.current?.querySelector<HTMLElement>("[type=search]")?.focus();
    } else if (event.key === "Enter" && inField && event.target.type === "search") {
      const ids = matches?.matches?.map((match) => match.id) ?? [];
      const next = ids[(ids.indexOf(id) + 1) % ids.length];
      if (next) reveal(next);
    }
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: shortcuts for the controls inside
    <div class="rb-graph" ref={element} onKeyDown={onKeyDown}>
      <div class="rb-toolbar">
        <FilterInput label="Search names and ops" setting={search} />
        <Choice
          label="Colour by"
          options={colorings}
          setting={showing<string>(shownColoring, (next) => {
            coloring.value = next as GraphColoring;
          })}
        />
        <span class="rb-graph-spacer" />
        <button
          type="button"
          class="rb-button"
          title="Open only what was open at first"
          onClick={() =>
            batch(() => {
              opened.value = undefined;
              select("");
            })
          }
        >
          Reset
        </button>
        <Menu label="Save" look="rb-quiet" face={<Icon name="download" />}>
          {(close) =>
            (["svg", "png"] as const).map((format) => (
              <button
                key={format}
                type="button"
                class="rb-item"
                onClick={() => {
                  close();
                  save(format);
                }}
              >
                Save as {format.toUpperCase()}
              </button>
            ))
          }
        </Menu>
      </div>
      <Stage {...{ scene, isCurrent, paint, focus, select, reveal, toggle }} selected={id}>
        <Drawing {...{ scene, paint, details, lit }} selected={id} />
        {currentItem && <CurrentRing scene={scene} node={currentItem} />}
        {health && <Pills scene={scene} health={health} />}
      </Stage>
      <aside class="rb-graph-panel" aria-label="Details">
        {saveFailure && (
          <p class="rb-graph-note" role="alert">
            {saveFailure}
          </p>
        )}
        <Failure of={found} />
        <Failure of={item} />
        {matches && <Matches found={matches} reveal={reveal} />}
        {details ? (
          <NodeDetails details={details} reveal={reveal}>
            <Choice label="Trace" options={TRACES} setting={trace} />
            {reached && <p class="rb-muted">{formatCount(reached.count, "node")} traced</p>}
            <Failure of={traced} />
          </NodeDetails>
        ) : (
          <Overview summary={summary} />
        )}
        <Legend paint={paint} />
      </aside>
    </div>
  );
}

export function Viewer(props: GraphViewerProps) {
  const loaded = useScene(props.source, props.opened.value, props.revision);
  return (
    <View of={loaded}>
      {(drawn) =>
        drawn.scene.nodes.size === 0 ? (
          <Empty title="This graph has no nodes" />
        ) : (
          <Explorer {...props} drawn={drawn} isCurrent={loaded.state === "ready" && !loaded.stale} />
        )
      }
    </View>
  );
}
