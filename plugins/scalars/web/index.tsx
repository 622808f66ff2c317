// The scalars dashboard: a chart for each tag, after those that the user has made.

import {
  type CardPlace,
  formatIdRanges,
  mountComponent,
  type Parameters,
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
import { isFamily, withFamilies } from "./families";
import { FamilyCard } from "./family-card";
import { cardsOf, type MadeCard, madeCharts } from "./made-charts";
import { keyCharts } from "./overview";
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

function DataLinks({ title, points }: { title: string; points(): Parameters }) {
  const runs = formatIdRanges(selectedAttempts.value.map((run) => run.id));
  return (
    <>
      <div class="rb-field">
        <span class="rb-muted">Its points</span>
        <a class="rb-button" href={urlOf("data/plugin/scalars/points", { ...points(), title })} download>
          CSV
        </a>
      </div>
      <div class="rb-field">
        <span class="rb-muted">All tags</span>
        {["csv", "jsonl"].map((format) => (
          <a key={format} class="rb-button" href={urlOf("data/plugin/scalars/export", { runs, format })} download>
            {format.toUpperCase()}
          </a>
        ))}
      </div>
    </>
  );
}

const ownCards = (tags: readonly TagInfo[]) => withFamilies(withSharedCharts(tags));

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
      saving={(_, points) => <DataLinks title={info.tag} points={points} />}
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
      ownCards={ownCards}
      lead={keyCharts}
      toolbar={(tags) => <Toolbar tags={tags} />}
    >
      {(info, place) =>
        isFamily(info) ? <FamilyCard family={info} place={place} /> : <Card info={info} place={place} />
      }
    </SummaryCards>
  );
}

export const mount = mountComponent(Scalars);
