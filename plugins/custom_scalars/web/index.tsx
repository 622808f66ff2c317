// The custom scalars dashboard: the charts of the logged layout, in its order.

import {
  attempts,
  Card,
  type Curve,
  Empty,
  Failed,
  formatIdRanges,
  getJson,
  mountComponent,
  NothingLogged,
  parseIdRanges,
  ScalarCard,
  ScalarToolbar,
  server,
  TagCards,
  useLive,
  useMemo,
  View,
} from "runboard";

const EXAMPLES = {
  PyTorch: `writer.add_custom_scalars({"Loss": {"both": ["Multiline", ["train/loss", "val/loss"]]}})`,
  Keras: `from tensorboard.plugins.custom_scalar import summary
with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.experimental.write_raw_pb(summary.pb(layout).SerializeToString(), 0)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_custom_scalars({"Loss": {"both": ["Multiline", ["train/loss", "val/loss"]]}})`,
};

interface LoggedChart {
  category: string;
  title: string;
  curves?: Curve[];
  error?: string;
}

function cardOf({ category, title, curves = [], error }: LoggedChart) {
  // A chart with nothing to draw is shown for any run, so that it can say why.
  const ids =
    curves.length > 0 ? curves.flatMap((curve) => [...parseIdRanges(curve.runs)]) : attempts.peek().map(({ id }) => id);
  return {
    tag: `${category}/${title}`,
    display_name: title,
    group: category,
    runs: formatIdRanges(ids),
    curves,
    error,
  };
}

function Charts({ charts }: { charts: readonly LoggedChart[] }) {
  const cards = useMemo(() => charts.map(cardOf), [charts]);
  const tags = useMemo(() => [...new Set(cards.flatMap(({ curves }) => curves.map(({ tag }) => tag)))], [cards]);
  return (
    <TagCards name="custom_scalars" tags={cards} toolbar={<ScalarToolbar tags={tags} />}>
      {(info, place) =>
        info.curves.length > 0 ? (
          <ScalarCard
            plugin="custom_scalars"
            download="data/plugin/custom_scalars/download_data"
            info={info}
            place={place}
            curves={info.curves}
          />
        ) : (
          <Card info={info} place={place}>
            {info.error ? <Failed reason={info.error} /> : <Empty title="No run has logged the tags of this chart" />}
          </Card>
        )
      }
    </TagCards>
  );
}

function CustomScalars() {
  const path = "data/plugin/custom_scalars/index";
  const index = useLive((signal) => getJson<LoggedChart[]>(path, {}, signal), path, server.catalog.value);
  return (
    <View of={index}>
      {(charts) =>
        charts.length > 0 ? <Charts charts={charts} /> : <NothingLogged noun="layouts" examples={EXAMPLES} />
      }
    </View>
  );
}

export const mount = mountComponent(CustomScalars);
