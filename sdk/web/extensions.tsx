// What plugins add to each other's parts of the page. Unlike a tab, it is there whichever tab is open.

import { signal } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { CardPlace, TagInfo } from "./cards/tag-info";
import { Icon } from "./controls/icon";
import { reasonOf } from "./data/reason";
import type { AddressChanges } from "./state/address";
import type { Run } from "./state/changes";
import type { Place } from "./state/places";
import type { Column } from "./table/rows";

/** Something that gets a marker above a line of scalars. */
export interface ChartMark {
  step: number;
  label: string;
}

export interface ExtraCard {
  /** Unique in its tab. It also names the card in the address. */
  title: string;
  /** Draws a `Card`. */
  Content: ComponentType<{ info: TagInfo; place: CardPlace }>;
}

export interface JobDescription {
  job: string;
  /** Shown in place of its name. */
  label?: string;
  /** Shown after its name. The run list's filter finds them too. */
  tags?: readonly string[];
  /** Keeps it out of the run list and the charts, until archived jobs are asked for. */
  archived?: boolean;
}

/** A part of a job's page. */
export interface JobSection {
  title: string;
  /** The lowest comes first. The bundled ones have 10 to 70. */
  order: number;
  Content: ComponentType<{ job: Run }>;
}

/** What a plugin's `run_list.js` may export. It is loaded with the page, so keep it small. Its functions may read signals. */
export interface RunListExtension {
  /** Small buttons above the run list. */
  Tools?: ComponentType;
  /** Drawn after a run's name. */
  Badge?: ComponentType<{ run: Run }>;
  /** Drawn above whichever tab is open, in a column layout. It stays mounted, and draws nothing until it is wanted. */
  Panel?: ComponentType;
  /** Small buttons in the top bar. It stays mounted. */
  HeaderTools?: ComponentType;
  /** More controls for the toolbar of a dashboard's cards. */
  TabTools?: ComponentType<{ tab: string }>;
  describeJobs?(): readonly JobDescription[];
  jobSections?: readonly JobSection[];
  /** More columns for the run table. A row is given as the name of its job or attempt. */
  runColumns?(): readonly Column<string>[];
  chartMarks?(run: string, tag: string): readonly ChartMark[];
  /** More buttons for the heading of each card. `tab` is the name that the dashboard gives `TagCards`. */
  CardActions?: ComponentType<{ tab: string; info: TagInfo }>;
  /** More cards for the head of a dashboard. */
  cards?(tab: string): readonly ExtraCard[];
  /** The address that shows a place, if it is in this plugin's tab. See `addressOf`. */
  locate?(place: Place): AddressChanges | undefined;
}

/** Those that have been loaded, by their plugins' names. The shell fills it. */
export const extensions = signal<readonly (RunListExtension & { name: string })[]>([]);

export function BrokenExtension({ name, error }: { name: string; error: unknown }) {
  return (
    <span class="rb-broken" role="img" title={`The plugin ${name} failed: ${reasonOf(error)}`}>
      <Icon name="warning" />
    </span>
  );
}

export function ExtensionGuard({ name, children }: { name: string; children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  return error ? <BrokenExtension name={name} error={error} /> : children;
}

/** Draws a part of each extension. One that throws costs only itself. */
export function drawExtensions(draw: (extension: RunListExtension) => ComponentChildren): ComponentChildren {
  return extensions.value.map((extension) => (
    <ExtensionGuard key={extension.name} name={extension.name}>
      {draw(extension)}
    </ExtensionGuard>
  ));
}

/** Gathers something from each extension. One that throws adds nothing, and is reported on the console. */
export function askExtensions<T>(ask: (extension: RunListExtension) => readonly T[] | undefined): T[] {
  return extensions.value.flatMap((extension) => {
    try {
      return ask(extension) ?? [];
    } catch (error) {
      reportError(error);
      return [];
    }
  });
}
