import {
  Canvas,
  type CardPlace,
  choiceSetting,
  type Easel,
  formatCount,
  formatInteger,
  formatValue,
  getJson,
  isPending,
  type PaintedFigure,
  RunCard,
  revisionOf,
  runColors,
  SaveFigure,
  type Shown,
  stepCursor,
  type TagInfo,
  useLive,
  useMemo,
  useRef,
  useRunsOf,
  useState,
} from "runboard";
import { type Bin, type Slice, totalOf } from "./bins";
import { Plot, type View } from "./plot";

export const view = choiceSetting<View>("histograms.view", ["ridges", "heat", "step"]);

/** How many steps each view draws, in a card and at full size. */
const SLICES = { ridges: [24, 60], heat: [100, 300], step: [1, 1] };
const MAX_WIDTH = 2048;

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

function figureOf(tag: string, at: Shown<Bin[]>, others: readonly Slice[] | undefined): PaintedFigure {
  const slices = slicesAround(at, others);
  const color = colorOf(at.run);
  const hasSteps = slices.length > 1;
  return {
    title: hasSteps ? tag : `${tag} at step ${formatInteger(BigInt(at.step))}`,
    xName: "Value",
    yName: hasSteps ? "Step" : "Density",
    legend: [{ label: at.run, color }],
    paint: (easel) => new Plot(view.value, slices, easel).paint(easel, color, []),
  };
}

export function HistogramCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const query = {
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
      actionsFor={(at) => <SaveFigure figure={figureOf(info.tag, at, others)} />}
    >
      {(at) => (
        <>
          <Histograms at={at} tag={info.tag} others={others} />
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

/** A click moves the cursor. */
function Histograms({ at, tag, others }: { at: Shown<Bin[]>; tag: string; others: readonly Slice[] | undefined }) {
  const plot = useRef<Plot>(undefined);
  const [hovered, setHovered] = useState<ReturnType<Plot["at"]>>();
  const color = colorOf(at.run);
  const slices = useMemo(() => slicesAround(at, others), [at, others]);
  const paint = (easel: Easel) => {
    plot.current = new Plot(view.value, slices, easel);
    plot.current.paint(easel, color, [at.step, hovered?.slice.step ?? at.step]);
  };
  return (
    <>
      <Canvas
        label={`Histograms of ${tag}`}
        paint={paint}
        inputs={[slices, view.value, color, hovered?.slice]}
        onPointerMove={({ offsetX, offsetY }) => setHovered(plot.current?.at(offsetX, offsetY))}
        onPointerLeave={() => setHovered(undefined)}
        onClick={() => {
          if (hovered && slices.length > 1) stepCursor.value = BigInt(hovered.slice.step);
        }}
      />
      <p class="rb-footer rb-muted histograms-reading">
        <span class="rb-name">{reading(hovered?.slice ?? { step: at.step, bins: at.value }, hovered?.value)}</span>
      </p>
    </>
  );
}
