import {
  CardButton,
  type CardPlace,
  Empty,
  Failed,
  formatBytes,
  IconButton,
  RunCard,
  type Shown,
  type TagInfo,
  urlOf,
  useLayoutEffect,
  useRef,
  useSize,
  useState,
} from "runboard";
import { Picture } from "./picture";
import { brightness, contrast, realSize, zoom } from "./settings";

const GAP = 4;
const MIN_CELL = 24;
const ZOOM = { min: 1 / 16, max: 64 };

type Batch = { type: string | null; bytes: number }[];

interface Size {
  width: number;
  height: number;
}

/** The largest scale at which so many pictures of one size fit in a box, as a grid. */
function fittingScale(count: number, picture: Size, box: Size): number {
  let best = MIN_CELL / Math.max(picture.width, picture.height);
  for (let columns = 1; columns <= count; columns++) {
    const [across, down] = [(box.width + GAP) / columns - GAP, (box.height + GAP) / Math.ceil(count / columns) - GAP];
    best = Math.max(best, Math.min(Math.floor(across) / picture.width, Math.floor(down) / picture.height));
  }
  return best;
}

export function ImageCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const [loading, setLoading] = useState(false);
  const shownScale = useRef(1);
  const chosenScale = (place.fullSize && zoom.value) || (realSize.value ? 1 : undefined);
  const zoomBy = (doublings: number) => {
    const exponent = Math.log2(shownScale.current);
    const next = 2 ** ((doublings > 0 ? Math.floor(exponent) : Math.ceil(exponent)) + doublings);
    zoom.value = Math.min(Math.max(next, ZOOM.min), ZOOM.max);
  };
  const actions = place.fullSize && (
    <>
      <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(-1)} />
      <CardButton
        hint="Switch between real pixels and fitting the card"
        onClick={() => {
          zoom.value = zoom.value ? 0 : 1;
        }}
      >
        {chosenScale ? `${Math.round(chosenScale * 100)}%` : "Fit"}
      </CardButton>
      <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(1)} />
    </>
  );
  return (
    <RunCard<Batch> plugin="images" info={info} place={place} actions={actions} busy={loading}>
      {(at) =>
        at.value.length === 0 ? (
          <Empty title="This step's batch is empty" />
        ) : (
          <Grid at={at} tag={info.tag} scale={chosenScale} shownScale={shownScale} onLoading={setLoading} />
        )
      }
    </RunCard>
  );
}

function Grid(props: {
  at: Shown<Batch>;
  tag: string;
  scale: number | undefined;
  shownScale: { current: number };
  onLoading(loading: boolean): void;
}) {
  const { at, tag, shownScale, onLoading } = props;
  const box = useRef<HTMLDivElement>(null);
  const room = useSize(box);
  const [size, setSize] = useState<Size>();
  const scale = props.scale ? props.scale / devicePixelRatio : size ? fittingScale(at.value.length, size, room) : 1;
  shownScale.current = scale * devicePixelRatio;

  // The size that a writer states may be wrong or absent, so the pictures are asked for theirs.
  const settle = () => {
    const pictures = [...(box.current?.querySelectorAll("img") ?? [])];
    onLoading(pictures.some((picture) => !picture.complete));
    const width = Math.max(0, ...pictures.map((picture) => picture.naturalWidth));
    const height = Math.max(0, ...pictures.map((picture) => picture.naturalHeight));
    if (width > 0 && (width !== size?.width || height !== size.height)) setSize({ width, height });
  };
  useLayoutEffect(settle, [at]);
  useLayoutEffect(() => () => onLoading(false), []);

  const isPlain = brightness.value === 1 && contrast.value === 1;
  const look = {
    width: size && `${size.width * scale}px`,
    height: size && `${size.height * scale}px`,
    imageRendering: shownScale.current >= 1 ? "pixelated" : "auto",
    filter: isPlain ? undefined : `contrast(${contrast.value}) brightness(${brightness.value})`,
  };
  return (
    <section class="images-grid" aria-label={`${tag} of ${at.run}`} ref={box} style={{ gap: `${GAP}px` }}>
      {at.value.map(({ type, bytes }, sample) => {
        // The time makes it another address when a restart has rewritten the step.
        const query = { run: at.run, tag, step: at.step, entry: at.entry, sample, time: at.wall_time };
        const url = urlOf("data/plugin/images/individualImage", query);
        const name = at.value.length > 1 ? `Picture ${sample + 1}` : "The picture";
        if (type === null) {
          return (
            <Failed key={sample} reason={`${name} is not PNG, JPEG, GIF, WebP, BMP or SVG (${formatBytes(bytes)}).`} />
          );
        }
        return (
          <Picture
            key={sample}
            url={url}
            damage={`${name} cannot be decoded as ${type}: it is damaged or cut off.`}
            alt={`${tag}, sample ${sample + 1}`}
            title={
              size &&
              `Sample ${sample + 1} of ${at.value.length}, ${size.width} × ${size.height}, ${formatBytes(bytes)}`
            }
            style={look}
            onSettled={settle}
          />
        );
      })}
    </section>
  );
}
