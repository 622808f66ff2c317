// A whole tab for one type of summary: its index, its empty state, its cards and the step cursor.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Empty, HowToLog, Loading, View } from "../controls/states";
import { parseIdRanges } from "../data/id-ranges";
import { getJson } from "../data/requests";
import { useLive } from "../data/use-live";
import type { Run } from "../state/changes";
import { attempts, selectedAttempts } from "../state/runs";
import { server } from "../state/server";
import { StepBar } from "../steps/step-bar";
import { TagCards } from "./tag-cards";
import type { CardPlace, TagInfo } from "./tag-info";

interface Props {
  /** The plugin's name. Its route `index` answers with the SDK's `TagIndex`. */
  name: string;
  /** What it shows, in the plural, and code that logs one, by framework: for when there are none. */
  noun: string;
  examples: Readonly<Record<string, string>>;
  /** Gives each run a card of its own for each tag. */
  perRun?: boolean;
  /** Shows the step cursor, over the plugin's route `steps`. */
  stepped?: boolean;
  /** A function is given all of the plugin's tags. */
  toolbar?: ComponentChildren | ((tags: readonly TagInfo[]) => ComponentChildren);
  /** Cards besides those of the tags. They are made again when this is another function. */
  moreCards?(tags: readonly TagInfo[]): readonly TagInfo[];
  /** The cards of the tags, where those are not one each. */
  ownCards?(tags: readonly TagInfo[]): readonly TagInfo[];
  /** Picks the few cards that lead. */
  lead?(cards: readonly TagInfo[]): readonly TagInfo[];
  children(info: TagInfo, place: CardPlace): ComponentChildren;
}

export function SummaryCards(props: Props) {
  const path = `data/plugin/${props.name}/index`;
  const index = useLive((signal) => getJson<{ tags: TagInfo[] }>(path, {}, signal), path, server.catalog.value);
  return (
    <View of={index}>
      {({ tags }) => (tags.length > 0 ? <Cards {...props} tags={tags} /> : <NothingLogged {...props} />)}
    </View>
  );
}

/** The empty state of a tab, or while the logs are still being read, a word about that. */
export function NothingLogged(props: Pick<Props, "noun" | "examples"> & { hint?: string }) {
  const { noun, examples, hint = "They appear here as soon as a run writes one." } = props;
  if (server.loading.value) return <Loading>Reading the logs…</Loading>;
  return (
    <Empty title={`No ${noun} yet`}>
      <p>{hint}</p>
      <HowToLog examples={examples} />
    </Empty>
  );
}

function Cards(props: Props & { tags: readonly TagInfo[] }) {
  const { name, tags, perRun, stepped, toolbar, moreCards, ownCards, children } = props;
  const cards = useMemo(
    () => [...(moreCards?.(tags) ?? []), ...(perRun ? tags.flatMap(oneForEachRun) : (ownCards?.(tags) ?? tags))],
    [tags, perRun, moreCards],
  );
  const controls = (enlarged: TagInfo | undefined, listed: readonly TagInfo[]) => (
    <>
      {typeof toolbar === "function" ? toolbar(tags) : toolbar}
      {stepped && <StepBar path={`data/plugin/${name}/steps`} {...narrowing(tags, enlarged ? [enlarged] : listed)} />}
    </>
  );
  return (
    <TagCards name={name} tags={cards} toolbar={controls} lead={props.lead}>
      {children}
    </TagCards>
  );
}

/** Proxies commonly refuse a request line of 8 kB. */
const MAX_TAG_CHARACTERS = 4000;

/** Names the tags that are listed, or else the others, whichever is shorter. */
function narrowing(all: readonly TagInfo[], listed: readonly TagInfo[]): { tag?: string[]; notTag?: string[] } {
  const shown = new Set(listed.map(({ tag }) => tag));
  const hidden = all.map(({ tag }) => tag).filter((tag) => !shown.has(tag));
  const fewer = shown.size > 0 && shown.size <= hidden.length ? { tag: [...shown] } : { notTag: hidden };
  return encodeURIComponent(JSON.stringify(fewer)).length <= MAX_TAG_CHARACTERS ? fewer : {};
}

function oneForEachRun(info: TagInfo): TagInfo[] {
  const ids = parseIdRanges(info.runs);
  return attempts.peek().flatMap(({ id, name }) => (ids.has(id) ? { ...info, run: name, runs: String(id) } : []));
}

/** The runs that a card shows: its own, if it has one, or else the selected ones that have its tag. */
export function useRunsOf(info: TagInfo): readonly Run[] {
  const ids = useMemo(() => parseIdRanges(info.runs), [info.runs]);
  const among = info.run === undefined ? selectedAttempts.value : attempts.value;
  return useMemo(() => among.filter((run) => ids.has(run.id)), [among, ids]);
}
