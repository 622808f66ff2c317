// An embedding's points in space, beside the panel that searches and colours them.

import {
  compilePattern,
  type detail,
  formatCount,
  formatInteger,
  getBytes,
  type Loaded,
  type Shape,
  SpaceView,
  type Sprites,
  theme,
  useLive,
  useMemo,
} from "runboard";
import { type Coloring, coloringBy, MAX_CATEGORIES } from "./coloring";
import { type Field, parseMetadata } from "./metadata";
import { Inspector, Looks, NO_COLOR } from "./panel";
import * as settings from "./settings";
import { useLayout } from "./use-layout";
import { type Address, type Components, type Embedding, loadNeighbors, loadSprites, ROUTES } from "./wire";

const MAX_CAPTIONS = 200;
const FADED = 28;
const LOST_LABELS =
  "Keras' files do not tell which layer some labels are for, so they are not shown. To show them, set each " +
  "tensor_name in projector_config.pbtxt to the name of its matrix here.";

function ProgressBar({ work, progress }: detail.SlowWork) {
  return (
    <p class="rb-field" role="status">
      {work}
      <progress aria-label={work} value={progress} />
    </p>
  );
}

/** Points that are `lit` stand out. With none lit, all are alike. */
function shapeOf(positions: Float32Array, coloring: Coloring, lit: readonly number[] | undefined, sprites?: Sprites) {
  const count = positions.length / 3;
  const size = sprites
    ? Math.min(Math.max(900 / Math.sqrt(count), 10), 40)
    : Math.min(Math.max(220 / Math.sqrt(count), 2), 9);
  const colors = new Uint8Array(4 * count).fill(lit ? FADED : 255);
  for (let point = 0; point < count; point++) colors.set(coloring.of(point), 4 * point);
  const sizes = new Float32Array(count).fill(size);
  for (const point of lit ?? []) {
    colors[4 * point + 3] = 255;
    if ((lit?.length ?? 0) <= MAX_CAPTIONS) sizes[point] = Math.max(size * 1.3, 7);
  }
  return { positions, colors, sizes, sprites } satisfies Shape;
}

const valueIn = <T,>(loaded: Loaded<T>) => (loaded.state === "ready" && !loaded.stale ? loaded.value : undefined);
const faultIn = (loaded: Loaded<unknown>, what: string) => loaded.state === "failed" && `No ${what}: ${loaded.reason}`;

/** By default, labels are from the column that tells most points apart, and colours from the first that has classes. */
function chosenFields(fields: readonly Field[]) {
  const named = (name: string) => fields.find((field) => field.name === name);
  const isClass = ({ counts, values }: Field) =>
    counts.size > 1 && counts.size <= Math.min(MAX_CATEGORIES, values.length / 2);
  return {
    label: named(settings.labelBy.value) ?? [...fields].sort((a, b) => b.counts.size - a.counts.size)[0],
    color: settings.colorBy.value === NO_COLOR ? undefined : (named(settings.colorBy.value) ?? fields.find(isClass)),
  };
}

export function Explorer(props: {
  embedding: Embedding;
  query: Address & { sphere?: 1 };
  pca: Components;
  reloading?: detail.SlowWork;
}) {
  const { embedding, query, pca } = props;
  const { run, name, version, sprite_cell: cell } = embedding;
  const layout = useLayout(query, pca);
  const loadMetadata = async (signal: AbortSignal) => {
    const bytes = await getBytes(`${ROUTES}/metadata`, { run, name }, signal);
    return parseMetadata(new TextDecoder().decode(bytes), pca.points);
  };
  const metadata = useLive(
    async (signal) => (embedding.has_metadata ? loadMetadata(signal) : undefined),
    pca.points,
    version,
  );
  const sprites = useLive(async (signal) => cell && loadSprites({ run, name }, cell, signal), cell);

  const fields = valueIn(metadata)?.fields ?? [];
  const { label, color } = chosenFields(fields);
  const labelOf = (point: number) => label?.values[point] || `Point ${point}`;
  const coloring = useMemo(() => coloringBy(color), [color, theme.value]);

  const point = (settings.selected.value ?? Infinity) < pca.points ? settings.selected.value : undefined;
  const wanted = { run, name, count: Math.round(settings.neighborCount.value), metric: settings.metric.value };
  const neighbors = useLive(
    async (signal) => (point === undefined ? undefined : loadNeighbors({ ...wanted, point }, signal)),
    [wanted, point, version],
  );
  const matches = useMemo(() => {
    if (!settings.search.value) return undefined;
    const pattern = compilePattern(settings.search.value);
    const all = Array.from({ length: pca.points }, (_, each) => each);
    return all.filter(
      (each) => pattern.matches(labelOf(each)) || fields.some(({ values }) => pattern.matches(values[each] ?? "")),
    );
  }, [settings.search.value, label, pca.points]);
  const lit = useMemo(
    () => (point === undefined ? matches : [point, ...(valueIn(neighbors) ?? []).map(([each]) => each)]),
    [point, matches, valueIn(neighbors)],
  );

  const shownSprites = settings.hideSprites.value ? undefined : valueIn(sprites);
  const shape = useMemo(() => {
    const made = shapeOf(layout.positions, coloring, lit, shownSprites);
    if (point !== undefined) made.sizes[point] = 1.5 * (made.sizes[point] ?? 0);
    return made;
  }, [layout.positions, coloring, lit, shownSprites]);
  const everyPoint = label && !shownSprites && pca.points <= MAX_CAPTIONS ? label.values.keys() : [];
  const captions = new Map([...(lit?.slice(0, MAX_CAPTIONS) ?? everyPoint)].map((each) => [each, labelOf(each)]));
  const notices = [
    layout.fault,
    faultIn(metadata, "labels"),
    valueIn(metadata)?.mismatch,
    embedding.may_have_lost_labels ? LOST_LABELS : undefined,
    faultIn(sprites, "thumbnails"),
  ];
  const progress = props.reloading ?? layout.slow;

  return (
    <div class="projector">
      <section aria-label="Projection" aria-busy={progress !== undefined}>
        <SpaceView
          label={name}
          shape={shape}
          flat={settings.space.value === "2d"}
          subject={layout.subject}
          captions={captions}
          describe={labelOf}
          onPick={(picked) => {
            settings.selected.value = picked;
          }}
        />
        {notices.map(
          (notice) =>
            notice && (
              <p key={notice} class="rb-notice" role="alert">
                {notice}
              </p>
            ),
        )}
        <footer class="rb-footer rb-muted">
          <span class="rb-legend">{`${formatCount(pca.points, "point")}, ${formatInteger(pca.dimensions)} dimensions`}</span>
          {progress && <ProgressBar {...progress} />}
        </footer>
      </section>
      <aside>
        <Looks
          pca={pca}
          fields={fields}
          label={label}
          color={color}
          coloring={coloring}
          hasSprites={valueIn(sprites) !== undefined}
        />
        <Inspector {...{ point, fields, labelOf, coloring, matches, neighbors }} />
      </aside>
    </div>
  );
}
