import {
  type CardPlace,
  Empty,
  flagSetting,
  formatCount,
  formatInteger,
  IconButton,
  isPending,
  numberSetting,
  RunCard,
  runColors,
  type Shown,
  SpaceView,
  type TagInfo,
  useLayoutEffect,
  useLive,
  useMemo,
  useState,
  View,
} from "runboard";
import { fieldOfViewIn, loadGeometry, tintsOf } from "./geometry";

export const pointSize = numberSetting("mesh.point_size", { initial: 3, min: 1, max: 12 });
export const wireframe = flagSetting("mesh.wireframe");

interface Batch {
  samples: number;
  config: string;
  parts: number[];
}

export function MeshCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const [loading, setLoading] = useState(false);
  return (
    <RunCard<Batch> plugin="mesh" info={info} place={place} busy={loading}>
      {(at) =>
        at.value.samples === 0 ? (
          <Empty title="This step's batch is empty" />
        ) : (
          <Sample at={at} tag={info.tag} fullSize={place.fullSize} onLoading={setLoading} />
        )
      }
    </RunCard>
  );
}

function Sample(props: { at: Shown<Batch>; tag: string; fullSize: boolean; onLoading(loading: boolean): void }) {
  const { at, tag, fullSize, onLoading } = props;
  const { samples, parts, config } = at.value;
  const [wanted, setWanted] = useState(0);
  const sample = Math.min(wanted, samples - 1);
  const query = { run: at.run, tag, step: at.step, entry: at.entry, sample };
  const loaded = useLive(
    async (signal) => ({ ...(await loadGeometry(query, parts, signal)), sample }),
    [query, parts, at.wall_time],
  );
  useLayoutEffect(() => {
    onLoading(isPending(loaded));
    return () => onLoading(false);
  }, [isPending(loaded)]);

  const geometry = loaded.state === "ready" ? loaded.value : undefined;
  const color = runColors.value.get(at.run) ?? "#808080";
  const shape = useMemo(
    () =>
      geometry && { ...geometry, colors: tintsOf(geometry, color), sizes: pointSize.value, wireframe: wireframe.value },
    [geometry, color, pointSize.value, wireframe.value],
  );
  const size = geometry && [
    formatCount(geometry.positions.length / 3, "point"),
    ...(geometry.faces ? [formatCount(geometry.faces.length / 3, "face")] : []),
  ];
  return (
    <>
      <View of={loaded}>
        {() =>
          shape && (
            <SpaceView
              label={tag}
              shape={shape}
              subject={shape.sample}
              fieldOfView={fieldOfViewIn(config)}
              inScrollingPage={!fullSize}
            />
          )
        }
      </View>
      <footer class="rb-footer rb-muted">
        <span class="rb-legend">{size?.join(", ")}</span>
        {samples > 1 && (
          <>
            <IconButton
              icon="previous"
              label="Previous sample"
              disabled={sample === 0}
              onClick={() => setWanted(sample - 1)}
            />
            <span class="rb-number">{`${formatInteger(sample + 1)} of ${formatInteger(samples)}`}</span>
            <IconButton
              icon="chevron"
              label="Next sample"
              disabled={sample === samples - 1}
              onClick={() => setWanted(sample + 1)}
            />
          </>
        )}
      </footer>
    </>
  );
}
