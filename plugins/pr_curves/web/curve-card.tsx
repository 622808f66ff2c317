import {
  Card,
  type CardPlace,
  Chart,
  Empty,
  EntryPager,
  Failed,
  formatInteger,
  formatValue,
  isPending,
  type Line,
  lighting,
  runColors,
  SaveFigure,
  type Shown,
  Swatch,
  type TagInfo,
  TailName,
  useAtCursor,
  useMemo,
  useRunsOf,
  View,
  zoomSetting,
} from "runboard";
import { nearestThreshold, threshold, useThresholdCounts } from "./threshold";

const COUNTS = { true_positives: "TP", false_positives: "FP", true_negatives: "TN", false_negatives: "FN" };
type Count = keyof typeof COUNTS;
const COUNT_KEYS = Object.keys(COUNTS) as Count[];
const WHOLE = { min: 0, max: 1.02 };
const MAX_LISTED_RUNS = 200;

/** The lists end at the last threshold at which anything is predicted positive. */
type Curve = Record<Count | "precision" | "recall" | "thresholds", number[]> & {
  area: number | string;
  threshold_count: number;
};

/** The figures at the logged threshold that is nearest to the chosen one. */
function operatingPoint(curve: Curve, chosen: number) {
  const row = Math.round(chosen * (curve.threshold_count - 1));
  const at = (key: keyof Omit<Curve, "area" | "threshold_count">, index = row) => Number(curve[key][index]);
  if (row < curve.thresholds.length) {
    return { precision: at("precision"), recall: at("recall"), counts: COUNT_KEYS.map((key) => at(key)) };
  }
  const negatives = at("true_negatives", 0) + at("false_positives", 0);
  return {
    precision: undefined,
    recall: 0,
    counts: [0, 0, negatives, at("true_positives", 0) + at("false_negatives", 0)],
  };
}

function linesOf({ run, value: curve }: Shown<Curve>, chosen: number): Line[] {
  const look = { run, label: run, color: runColors.value.get(run) ?? "gray" };
  const keys = ["thresholds", "precision", "recall", ...COUNT_KEYS] as const;
  const cells = (row: number) => keys.map((key, index) => formatValue(Number(curve[key][row]), index < 3 ? 3 : 9));
  const whole = { ...look, x: curve.recall.map(Number), y: curve.precision.map(Number), cells };
  const { precision, recall } = operatingPoint(curve, chosen);
  if (precision === undefined) return [whole];
  return [whole, { ...look, x: [recall], y: [precision], isAnnotation: true }];
}

function Counts({ tag, curves, isWide }: { tag: string; curves: readonly Shown<Curve>[]; isWide: boolean }) {
  const hasEntries = curves.some(({ entries }) => entries > 1);
  const thresholdOf = (curve: Curve) => nearestThreshold(threshold.value, curve.threshold_count).toFixed(3);
  const hasOtherThreshold = curves.some(({ value }) => thresholdOf(value) !== threshold.value.toFixed(3));
  return (
    <div class="pr-counts">
      <table>
        <thead>
          <tr>
            <th>Run</th>
            <th>Step</th>
            {hasEntries && <th>At this step</th>}
            <th title="The area under the curve, as average precision">Area</th>
            {hasOtherThreshold && <th title="The nearest that this curve has">Threshold</th>}
            {["Precision", "Recall", ...(isWide ? Object.values(COUNTS) : [])].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {curves.slice(0, MAX_LISTED_RUNS).map((at) => {
            const { run, step, value } = at;
            const { precision, recall, counts } = operatingPoint(value, threshold.value);
            const cells = [
              Number(value.area).toFixed(3),
              ...(hasOtherThreshold ? [thresholdOf(value)] : []),
              ...[precision, recall].map((share) => share?.toFixed(3) ?? "–"),
              ...(isWide ? counts.map(formatInteger) : []),
            ];
            return (
              <tr key={run} {...lighting(run)}>
                <td>
                  <span class="rb-run">
                    <Swatch color={runColors.value.get(run)} />
                    <TailName name={run} />
                  </span>
                </td>
                <td>{formatInteger(BigInt(step))}</td>
                {hasEntries && (
                  <td>
                    <EntryPager tag={tag} at={at} compact />
                  </td>
                )}
                {cells.map((cell, index) => (
                  <td key={index}>{cell}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

export function CurveCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const { tag } = info;
  const loaded = useAtCursor<Curve>("data/plugin/pr_curves/at", { tag }, useRunsOf(info));
  const answers = loaded.state === "ready" ? loaded.value : undefined;
  const curves = useMemo(() => answers?.filter((at): at is Shown<Curve> => at.error === undefined) ?? [], [answers]);
  useThresholdCounts(
    tag,
    curves.map(({ value }) => value.threshold_count),
  );
  const lines = useMemo(
    () => curves.flatMap((at) => linesOf(at, threshold.value)),
    [curves, threshold.value, runColors.value],
  );
  const stored = useMemo(() => zoomSetting(`pr_curves.zoom.${tag}`), [tag]);
  const chart = { lines, xKind: "number" as const, zoom: { x: stored.value.x ?? WHOLE, y: stored.value.y ?? WHOLE } };
  const faulty = answers?.find(({ error }) => error !== undefined);
  const fault = faulty && `${faulty.run}: ${faulty.error}`;

  const content = () => {
    if (curves.length === 0) {
      if (!faulty || !fault) return <Empty title="No selected run has this tag" />;
      return (
        <>
          <Failed reason={fault} />
          <EntryPager tag={tag} at={faulty} />
        </>
      );
    }
    return (
      <>
        <Chart
          {...chart}
          xName="Recall"
          label={`${tag}: precision by recall`}
          columns={["Threshold", "Precision", "Recall", ...Object.values(COUNTS)]}
          onZoom={(next) => {
            stored.value = next;
          }}
        />
        {fault && <p class="rb-notice">{fault}</p>}
        {faulty && <EntryPager tag={tag} at={faulty} />}
        <Counts tag={tag} curves={curves} isWide={place.width > 520} />
      </>
    );
  };
  const figure = { ...chart, title: tag, xName: "Recall", yName: "Precision" };
  return (
    <Card info={info} place={place} busy={isPending(loaded)} actions={<SaveFigure figure={figure} />}>
      <View of={loaded}>{content}</View>
    </Card>
  );
}
