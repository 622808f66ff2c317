// The frame around one tag's content: its name, its description, and the buttons that every card has.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { Swatch } from "../controls/swatch";
import { drawExtensions } from "../extensions";
import { runColors, selectedLabels } from "../state/runs";
import { cardKey } from "./groups";
import type { CardPlace, TagInfo } from "./tag-info";

interface Props {
  info: TagInfo;
  place: CardPlace;
  /** More buttons for the heading. */
  actions?: ComponentChildren;
  /** A few words after the run's name, such as a `StepLabel`. */
  note?: ComponentChildren;
  /** Set while what it shows is not yet what was asked for. */
  busy?: boolean;
  children: ComponentChildren;
}

/** One tag's card. Its children are laid out as a column that fills it. */
export function Card({ info, place, actions, note, busy = false, children }: Props) {
  const { tag, run, display_name: displayName, description } = info;
  const [describing, setDescribing] = useState(place.fullSize);
  return (
    <section class="rb-card" aria-label={cardKey(info)} aria-busy={busy}>
      <header>
        <h3 class="rb-name" title={tag}>
          {displayName || tag}
          {displayName && displayName !== tag && info.group === undefined && <span class="rb-muted">{tag}</span>}
        </h3>
        <div class="rb-controls">
          {drawExtensions(({ CardActions }) => CardActions && <CardActions tab={place.tab} info={info} />)}
          {actions}
          {description && (
            <IconButton
              icon="info"
              label="Description"
              pressed={describing}
              onClick={() => setDescribing(!describing)}
            />
          )}
          <IconButton icon="pin" label="Pin" pressed={place.pinned} onClick={place.togglePinned} />
          <IconButton
            icon={place.fullSize ? "collapse" : "expand"}
            label={place.fullSize ? "Leave full size" : "Full size"}
            onClick={place.toggleFullSize}
          />
        </div>
      </header>
      {run !== undefined && (
        <p class="rb-card-run" title={run}>
          <Swatch color={runColors.value.get(run)} />
          <span class="rb-name">{selectedLabels.value.get(run) ?? run}</span>
          {note}
        </p>
      )}
      {describing && description && (
        // The one place where logs become markup: the server has sanitised it, and the CSP bars scripts besides.
        <div class="rb-description" dangerouslySetInnerHTML={{ __html: description }} />
      )}
      {children}
    </section>
  );
}

/** A button with a word or two on it, for a card's `actions`. Give `pressed` if it turns something on and off. */
export function CardButton(props: { hint: string; pressed?: boolean; onClick(): void; children: ComponentChildren }) {
  return (
    <button type="button" class="rb-quiet" title={props.hint} aria-pressed={props.pressed} onClick={props.onClick}>
      {props.children}
    </button>
  );
}
