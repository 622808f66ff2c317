import {
  Canvas,
  CardButton,
  type CardPlace,
  choiceSetting,
  flagSetting,
  formatCount,
  formatInteger,
  formatValue,
  getJson,
  isPending,
  type PaintedFigure,
  type PaintTarget,
  RunCard,
  revisionOf,
  runColors,
  SaveFigure,
  type Setting,
  type Shown,
  stepCursor,
  type TagInfo,
  useLive,
  useMemo,
  useRef,
  useRunsOf,
  useState,
  type Zoom,
  zoomSetting,
} from "runboard";
import { type Bin, type Slice, totalOf } from "./bins";
import { type Look, Plot, type View } from "./plot";

export const view = choiceSetting<View>("histograms.view", ["ridges", "heat", "step"]);
export const logCounts = flagSetting("histograms.log");

/** How many steps each view draws, in a card and at full size. */
const SLICES = { ridges: [24, 60], heat: [100, 300], step: [1, 1] };
const MAX_WIDTH = 2048;
/** A shorter drag is a click. */
const MIN_DRAG = 6;

interface Surface {
  slices: Slice[];
  fault: string | null;
}

const colorOf = (run: string) => runColors.value.get(run) ?? "gray";

/** The cursor's own histogram, among those of other steps. */
const slicesAround = (at: Shown<Bin[]>, others: readonly Slice[] = []): Slice[] =>
  [...others.filter(({ step }) => step !== at.step), { step: at.step, bins: at.value }].sort((a, b) =>
    Number(BigInt(a.step) - BigInt(b.step)),
  );

function figureOf(tag: string, at: Shown<Bin[]>, others: readonly Slice[] | undefined, look: Look): PaintedFigure {
  const slices = slicesAround(at, others);
  const color = colorOf(at.run);
  const hasSteps = slices.length > 1;
  return {
    title: hasSteps ? tag : `${tag} at step ${formatInteger(BigInt(at.step))}`,
    xName: "Value",
    yName: hasSteps ? "Step" : look.log ? "Density, logarithmic" : "Density",
    legend: [{ label: at.run, color }],
    paint: (target) => new Plot(look, slices, target).paint(target, color, []),
  };
}

export function HistogramCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  // All runs of a tag share it, so that they can be compared.
  const zoom = useMemo(() => zoomSetting(`histograms.zoom.${info.tag}`), [info.tag]);
  const look = { view: view.value, log: logCounts.value, zoom: zoom.value.x };
  const query = {
    from: look.zoom?.min,
    to: look.zoom?.max,
    run: info.run,
    tag: info.tag,
    steps: SLICES[view.value][place.fullSize ? 1 : 0],
    width: Math.min(2 ** Math.ceil(Math.log2(place.width)), MAX_WIDTH),
  };
  const surface = useLive(
    (signal) => getJson<Surface>("data/plugin/histograms/surface", query, signal),
    query,
    revisionOf(useRunsOf(info)),
  );
  const fault = surface.state === "ready" ? surface.value.fault : surface.state === "failed" && surface.reason;
  const others = surface.state === "ready" && view.value !== "step" ? surface.value.slices : undefined;
  return (
    <RunCard<Bin[]>
      plugin="histograms"
      info={info}
      place={place}
      busy={isPending(surface)}
      actions={
        look.zoom && (
          <CardButton
            hint="Show all values again"
            pressed
            onClick={() => {
              zoom.value = {};
            }}
          >
            Reset zoom
          </CardButton>
        )
      }
      actionsFor={(at) => <SaveFigure figure={figureOf(info.tag, at, others, look)} />}
    >
      {(at) => (
        <>
          <Histograms at={at} tag={info.tag} others={others} look={look} zoom={zoom} />
          {fault && <p class="rb-notice">Left out: {fault}</p>}
        </>
      )}
    </RunCard>
  );
}

function reading({ step, bins }: Slice, value: number | undefined): string {
  const total = totalOf(bins);
  if (value === undefined) {
    const span = `, ${formatValue(bins[0]?.[0] ?? 0, 3)} to ${formatValue(bins.at(-1)?.[1] ?? 0, 3)}`;
    return formatCount(total, "value") + (total > 0 ? span : "");
  }
  const [left, right, count] = bins.find((bin) => bin[0] <= value && value <= bin[1]) ?? [value, value, 0];
  const where = count > 0 ? `in ${formatValue(left, 3)} to ${formatValue(right, 3)}` : `at ${formatValue(value, 3)}`;
  return `Step ${formatInteger(BigInt(step))}: ${formatValue(count)} (${formatValue((100 * count) / total || 0, 2)}%) ${where}`;
}

/** A click moves the cursor, and a drag zooms. */
function Histograms(props: {
  at: Shown<Bin[]>;
  tag: string;
  others: readonly Slice[] | undefined;
  look: Look;
  zoom: Setting<Zoom>;
}) {
  const { at, tag, others, look, zoom } = props;
  const [drag, setDrag] = useState<[from: number, to: number]>();
  const plot = useRef<Plot>(undefined);
  const [hovered, setHovered] = useState<ReturnType<Plot["at"]>>();
  const color = colorOf(at.run);
  const slices = useMemo(() => slicesAround(at, others), [at, others]);
  const paint = (target: PaintTarget) => {
    plot.current = new Plot(look, slices, target);
    plot.current.paintNames(target);
    plot.current.paint(target, color, [at.step, hovered?.slice.step ?? at.step]);
  };
  const [left = 0, right = 0] = [...(drag ?? [])].sort((a, b) => a - b);
  const release = () => {
    const [min = 0, max = 0] = [left, right].map((edge) => plot.current?.at(edge, 0).value);
    if (right - left >= MIN_DRAG) zoom.value = { x: { min, max } };
    else if (drag && hovered && slices.length > 1) stepCursor.value = BigInt(hovered.slice.step);
    setDrag(undefined);
  };
  return (
    <>
      <Canvas
        label={`Histograms of ${tag}`}
        paint={paint}
        inputs={[slices, JSON.stringify(look), color, hovered?.slice]}
        onPointerDown={({ offsetX, currentTarget, pointerId, button }) => {
          if (button !== 0) return;
          currentTarget.setPointerCapture(pointerId);
          setDrag([offsetX, offsetX]);
        }}
        onPointerMove={({ offsetX, offsetY }) => {
          setHovered(plot.current?.at(offsetX, offsetY));
          if (drag) setDrag([drag[0], offsetX]);
        }}
        onPointerUp={release}
        onPointerCancel={() => setDrag(undefined)}
        onPointerLeave={() => setHovered(undefined)}
      >
        {right - left >= MIN_DRAG && (
          <span class="histograms-drag" style={{ left: `${left}px`, width: `${right - left}px` }} />
        )}
      </Canvas>
      <p class="rb-footer rb-muted histograms-reading">
        <span class="rb-name">{reading(hovered?.slice ?? { step: at.step, bins: at.value }, hovered?.value)}</span>
      </p>
    </>
  );
}
