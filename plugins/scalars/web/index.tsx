// The scalars dashboard: a chart for each tag, after those that the user has made.

import {
  type CardPlace,
  formatIdRanges,
  mountComponent,
  type Run,
  ScalarCard,
  ScalarToolbar,
  SummaryCards,
  selectedAttempts,
  type TagInfo,
  textSetting,
  urlOf,
  useMemo,
} from "runboard";
import { ChartEditor } from "./chart-editor";
import { cardsOf, type MadeCard, madeCharts } from "./made-charts";
import { type CardOfCurves, withSharedCharts } from "./shared-charts";

const EXAMPLES = {
  PyTorch: `from torch.utils.tensorboard import SummaryWriter
writer = SummaryWriter("logs/my_run")
writer.add_scalar("train/loss", loss, step)`,
  Keras: `callback = keras.callbacks.TensorBoard("logs/my_run")
model.fit(x, y, callbacks=[callback])`,
  JAX: `from tensorboardX import SummaryWriter
writer = SummaryWriter("logs/my_run")
writer.add_scalar("train/loss", float(loss), step)`,
};

const exactly = (tags: readonly string[]) =>
  `(?-i)^(${tags.map((tag) => tag.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})$`;

function DataLinks({ label, runs, tag }: { label: string; runs: readonly Run[]; tag?: string }) {
  const ids = formatIdRanges(runs.map((run) => run.id));
  return (
    <div class="rb-field">
      <span class="rb-muted">{label}</span>
      {["csv", "jsonl"].map((format) => (
        <a
          key={format}
          class="rb-button"
          href={urlOf("data/plugin/scalars/export", { runs: ids, tag, format })}
          download
        >
          {format.toUpperCase()}
        </a>
      ))}
    </div>
  );
}

const enlarged = textSetting("scalars.full");

function Card({ info: card, place }: { info: TagInfo | CardOfCurves | MadeCard; place: CardPlace }) {
  const own = "made" in card ? card : undefined;
  const all = "curves" in card ? card.curves : [card];
  // A link to a tag that shares another's card shows it alone.
  const alone = place.fullSize && enlarged.value !== card.tag && all.find(({ tag }) => tag === enlarged.value);
  const [info, curves] = alone ? [alone, [alone]] : [card, all];
  return (
    <ScalarCard
      plugin="scalars"
      download="data/plugin/scalars/scalars"
      info={info}
      place={place}
      curves={curves}
      axis={own?.made.axis}
      actions={own && <ChartEditor tags={own.allTags} chart={own.made} />}
      saving={(runs) => (
        <>
          <DataLinks label="Its points" runs={runs} tag={exactly(curves.map(({ tag }) => tag))} />
          <DataLinks label="All tags" runs={selectedAttempts.value} />
        </>
      )}
    />
  );
}

function Toolbar({ tags }: { tags: readonly TagInfo[] }) {
  const names = useMemo(() => tags.map(({ tag }) => tag), [tags]);
  return (
    <>
      <ScalarToolbar tags={names} />
      <ChartEditor tags={names} />
    </>
  );
}

function Scalars() {
  const charts = madeCharts.value;
  const moreCards = useMemo(() => (tags: readonly TagInfo[]) => cardsOf(charts, tags), [charts]);
  return (
    <SummaryCards
      name="scalars"
      noun="scalars"
      examples={EXAMPLES}
      moreCards={moreCards}
      ownCards={withSharedCharts}
      toolbar={(tags) => <Toolbar tags={tags} />}
    >
      {(info, place) => <Card info={info} place={place} />}
    </SummaryCards>
  );
}

export const mount = mountComponent(Scalars);
