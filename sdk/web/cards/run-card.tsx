// The card of one run and one tag, at the step cursor.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Empty, Failed, View } from "../controls/states";
import { isPending } from "../data/live-request";
import type { Parameters } from "../data/requests";
import { type AtCursor, stepCursor, useAtCursor } from "../steps/cursor";
import { EntryPager } from "../steps/entry-pager";
import { StepLabel } from "../steps/step-label";
import { Card } from "./card";
import { useRunsOf } from "./summary-cards";
import type { CardPlace, TagInfo } from "./tag-info";

/** A point that could be read. */
export type Shown<T> = AtCursor<T> & { value: T };

function useHeld<T>(latest: AtCursor<T> | undefined, isHeld: boolean): AtCursor<T> | undefined {
  const shown = useRef({ at: latest, cursor: stepCursor.value });
  const { at, cursor } = shown.current;
  const isNews = at && latest && (at.count !== latest.count || at.entries !== latest.entries);
  if (!(isHeld && isNews && cursor === stepCursor.value)) shown.current = { at: latest, cursor: stepCursor.value };
  return shown.current.at;
}

/** For `SummaryCards` with `perRun`. It asks the plugin's route `at`, and says so in place if that fails. */
export function RunCard<T>(props: {
  plugin: string;
  info: TagInfo;
  place: CardPlace;
  parameters?: Parameters;
  actions?: ComponentChildren;
  /** More actions, for as long as a point is shown. */
  actionsFor?(at: Shown<T>): ComponentChildren;
  /** Set while the children are still loading something, which holds up the step cursor's playing. */
  busy?: boolean;
  /** While it is set, newly logged points do not take the place of the one that is shown. The cursor still does. */
  held?: boolean;
  children(at: Shown<T>): ComponentChildren;
}) {
  const { plugin, info, place, parameters, actions, actionsFor, busy, children } = props;
  const loaded = useAtCursor<T>(`data/plugin/${plugin}/at`, { ...parameters, tag: info.tag }, useRunsOf(info));
  const at = useHeld(loaded.state === "ready" ? loaded.value[0] : undefined, props.held ?? false);
  const content = () => {
    if (!at) return <Empty title="No points" />;
    return at.error === undefined ? children(at as Shown<T>) : <Failed reason={at.error} />;
  };
  return (
    <Card
      info={info}
      place={place}
      actions={[actions, at && at.error === undefined && actionsFor?.(at as Shown<T>)]}
      note={at && <StepLabel at={at} />}
      busy={busy || isPending(loaded)}
    >
      <View of={loaded}>{content}</View>
      {at && <EntryPager tag={info.tag} at={at} />}
    </Card>
  );
}
