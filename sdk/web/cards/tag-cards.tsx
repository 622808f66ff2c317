import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { FilterInput } from "../controls/filter-input";
import { Empty } from "../controls/states";
import { useSize } from "../controls/use-size";
import { overlapsWith } from "../data/id-ranges";
import { askExtensions, drawExtensions, ExtensionGuard, type ExtraCard } from "../extensions";
import { formatCount, formatInteger } from "../format";
import { setSetting, textSetting } from "../state/address";
import { compilePattern } from "../state/pattern";
import { selectedAttempts, selection } from "../state/runs";
import { CardGrid } from "./card-grid";
import { cardKey, type Group, groupTags } from "./groups";
import type { CardPlace, TagInfo } from "./tag-info";
import "./cards.css";

interface Props<T> {
  /** The dashboard's name. The address keeps its view under `NAME.tags`, `.pin`, `.closed`, `.unfold` and `.full`. */
  name: string;
  tags: readonly T[];
  /** The dashboard's own controls, shown beside the tag filter. A function is told which card is at full size, and which are listed. */
  toolbar?: ComponentChildren | ((enlarged: T | undefined, listed: readonly T[]) => ComponentChildren);
  /** Picks the few cards that lead, among those of the selected runs. */
  lead?(tags: readonly T[]): readonly T[];
  /** Makes the `Card` of a tag. It is called only for tags in view. */
  children(info: T, place: CardPlace): ComponentChildren;
}

/**
 * A dashboard of one card for each tag of the selected runs: filtered, grouped by prefix, with pins and a full-size
 * view, for any number of tags.
 */
export function TagCards<T extends TagInfo>({ name, tags, toolbar, lead, children }: Props<T>) {
  const { filter, pins, closed, expanded, full } = useMemo(
    () => ({
      filter: textSetting(`${name}.tags`),
      pins: setSetting(`${name}.pin`),
      closed: setSetting(`${name}.closed`),
      expanded: setSetting(`${name}.unfold`),
      full: textSetting(`${name}.full`),
    }),
    [name],
  );
  const extras = useExtraCards(name);
  // A tag that shares another's card leads to that.
  const byKey = useMemo(
    () =>
      new Map<string, T | ExtraInfo>([
        ...tags.flatMap((info) => (info.aliases ?? []).map((alias) => [alias, info] as const)),
        ...[...extras, ...tags.flatMap(membersOf), ...tags].map((info) => [cardKey(info), info] as const),
      ]),
    [tags, extras],
  );
  const allGroups = useMemo(() => groupTags(tags), [tags]);
  const { groups, listed } = useMemo(() => {
    const { matches } = compilePattern(filter.value);
    const hasSelectedRun = overlapsWith(selectedAttempts.peek().map((run) => run.id));
    const isMatch = ({ tag, runs, aliases = [], display_name: displayName }: T) =>
      hasSelectedRun(runs) && (matches(tag) || aliases.some(matches) || (!!displayName && matches(displayName)));
    const cardsFor = (info: T): readonly T[] => {
      const members = membersOf(info).filter(isMatch);
      const isWhole = isMatch(info) || (members.length > 0 && members.length === info.members?.length);
      return isWhole ? [info, ...(expanded.value.has(info.tag) ? members : [])] : members;
    };
    const matching = allGroups.map((group) => ({ ...group, members: group.members.flatMap(cardsFor) }));
    const listed = matching.flatMap((group) => group.members);
    const leading = filter.value ? [] : (lead?.(listed) ?? []);
    // Other plugins' cards follow the first two, so that they are on the first screen too.
    const overview = filter.value ? [] : [...leading.slice(0, 2), ...extras, ...leading.slice(2)];
    const rest = matching.map((group) => ({
      ...group,
      members: group.members.filter((info) => !leading.includes(info)),
    }));
    const pinned = [...pins.value].flatMap((key) => byKey.get(key) ?? []);
    const all: Group<T | ExtraInfo>[] = [
      { key: "pinned", title: "Pinned", members: pinned, standsAlone: true },
      ...rest.filter(({ members }) => members[0]?.group !== undefined && overview.length > 0),
      {
        key: "overview",
        title: "Overview",
        members: overview,
        standsAlone: true,
        firstRow: Math.min(leading.length, 2),
      },
      ...rest.filter(({ members }) => members[0]?.group === undefined || overview.length === 0),
    ];
    return { groups: all.filter((group) => group.members.length > 0), listed };
  }, [allGroups, extras, filter.value, pins.value, expanded.value, selection.jobNames.value]);
  const [matchCount, tagCount] = useMemo(() => [countTags(listed), countTags(tags)], [listed]);

  const enlarged = full.value ? byKey.get(full.value) : undefined;
  const card = (info: T | ExtraInfo, width: number) => {
    const place = {
      tab: name,
      width,
      pinned: pins.value.has(cardKey(info)),
      fullSize: info === enlarged,
      togglePinned: () => pins.toggle(cardKey(info)),
      toggleFullSize: () => {
        full.value = info === enlarged ? "" : cardKey(info);
      },
    };
    if (!isExtra(info)) return children(info, place);
    return (
      <ExtensionGuard name={info.tag}>
        <info.Content info={info} place={place} />
      </ExtensionGuard>
    );
  };

  const body = useRef<HTMLDivElement>(null);
  const { width } = useSize(body);
  useFocusOnCard(body, enlarged && full.value);

  return (
    <>
      <div class="rb-toolbar">
        <FilterInput label="Filter tags" setting={filter} />
        <span class="rb-muted rb-tag-count">
          {matchCount < tagCount && `${formatInteger(matchCount)} of `}
          {formatCount(tagCount, tags[0]?.run === undefined ? "tag" : "card")}
        </span>
        {typeof toolbar === "function"
          ? toolbar(enlarged && !isExtra(enlarged) ? enlarged : undefined, listed)
          : toolbar}
        {drawExtensions(({ TabTools }) => TabTools && <TabTools tab={name} />)}
      </div>
      <div class="rb-cards" ref={body}>
        <CardGrid<T | ExtraInfo>
          groups={groups}
          closed={closed.value}
          onToggle={closed.toggle}
          covered={!!enlarged}
          subject={filter.value}
        >
          {card}
        </CardGrid>
        {enlarged && width > 0 && (
          <FullSize
            key={full.value}
            onLeave={() => {
              full.value = "";
            }}
          >
            {card(enlarged, width)}
          </FullSize>
        )}
        {!enlarged && groups.length === 0 && (
          <div class="rb-cover">
            <Empty title={whyNoCards(filter.value)} />
          </div>
        )}
      </div>
    </>
  );
}

const membersOf = <T extends TagInfo>(info: T) => (info.members ?? []) as readonly T[];
const countTags = (cards: readonly TagInfo[]) => new Set(cards.flatMap((info) => info.members ?? info)).size;

type ExtraInfo = TagInfo & ExtraCard;
const isExtra = (info: TagInfo): info is ExtraInfo => "Content" in info;

/** The cards that other plugins add. It stays the same array while their titles do. */
function useExtraCards(tab: string): ExtraInfo[] {
  const found = askExtensions(({ cards }) => cards?.(tab));
  return useMemo(
    () => found.map((card) => ({ ...card, tag: card.title, runs: "" })),
    [JSON.stringify(found.map(({ title }) => title))],
  );
}

function whyNoCards(filter: string): string {
  if (selection.jobNames.value.length === 0) return "No run is selected";
  return filter ? "No tag of the selected runs matches the filter" : "The selected runs have no data for this tab";
}

function FullSize({ onLeave, children }: { onLeave(): void; children: ComponentChildren }) {
  useLayoutEffect(() => {
    const leaveOnEscape = ({ key, target }: KeyboardEvent) => {
      // In a search box, Escape already means "clear", and in a menu, "close".
      const isTaken =
        (target instanceof HTMLInputElement && target.type === "search") || document.querySelector(":popover-open");
      if (key === "Escape" && !isTaken) onLeave();
    };
    addEventListener("keydown", leaveOnEscape);
    return () => removeEventListener("keydown", leaveOnEscape);
  }, []);
  return <div class="rb-cover">{children}</div>;
}

/** Entering or leaving the full-size view removes the button that was pressed. This puts the focus on its twin. */
function useFocusOnCard(body: { current: HTMLElement | null }, enlarged: string | undefined): void {
  const previous = useRef(enlarged);
  useLayoutEffect(() => {
    if (previous.current === enlarged) return;
    const key = enlarged ?? previous.current;
    previous.current = enlarged;
    const cards = [...(body.current?.querySelectorAll(".rb-card") ?? [])];
    const card = cards.find((element) => element.getAttribute("aria-label") === key);
    card?.querySelector<HTMLElement>(".rb-controls > button:last-child")?.focus({ preventScroll: true });
  }, [enlarged]);
}
