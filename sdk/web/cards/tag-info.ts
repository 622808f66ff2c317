// What every card is given: its tag, and its place among the other cards.

/** A tag as a plugin's index describes it. */
export interface TagInfo {
  tag: string;
  /** The ids of the runs that have it, as ranges. */
  runs: string;
  /** A run's name, where each run has a card of its own for the tag. */
  run?: string;
  /** Puts the card under this heading, ahead of those that are grouped by their tags, and in the order given. */
  group?: string;
  /** The tag on whose chart it belongs, where a job has renamed it. */
  chart?: string;
  /** Further names by which the filter finds the card. */
  aliases?: readonly string[];
  /** What a scalar's name says it is. Results come first, and timings and counters, which are minor, come last. */
  role?: "loss" | "reward" | "accuracy" | "score" | "minor";
  is_held_out?: boolean;
  /** It is not the result to judge a job by. */
  is_aside?: boolean;
  is_less_better?: boolean;
  /** The tag with "*" for the number by which it differs from the other members of its family. */
  family?: string;
  /** The cards that it stands for. They are shown when the filter picks some of them, or it is expanded. */
  members?: readonly TagInfo[];
  display_name?: string;
  /** HTML that the server has made safe. */
  description?: string;
}

/** Where a card stands in `TagCards`, which hands this to each. */
export interface CardPlace {
  /** The dashboard's name. */
  tab: string;
  /** In CSS pixels, so that a card can ask for as much detail as it can show. */
  width: number;
  pinned: boolean;
  fullSize: boolean;
  togglePinned(): void;
  toggleFullSize(): void;
}
