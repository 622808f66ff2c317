// Loads what plugins add to the page, and leads to the places that links name.

import { detail, effect, jobs, type Run, type RunListExtension, redirect, server, signal, untracked } from "runboard";
import { loadModule, loadStyle } from "./assets";
import type { Listing } from "./tabs";

const requested = signal<ReadonlySet<string> | undefined>(undefined);

/** Each change redraws the page, so those that come close together are added together. */
const GATHERING_MS = 60;
const arrived: (RunListExtension & { name: string })[] = [];

function add(extension: (typeof arrived)[number]): void {
  arrived.push(extension);
  if (arrived.length > 1) return;
  setTimeout(() => {
    detail.extensions.value = [...detail.extensions.value, ...arrived.splice(0)].sort((a, b) =>
      a.name.localeCompare(b.name),
    );
  }, GATHERING_MS);
}

/** Loads those that are new in a listing. */
export function loadExtensions(listing: Listing): void {
  const names = new Set(requested.peek());
  for (const [name, { runboard }] of Object.entries(listing)) {
    const { run_list_module: module, run_list_style: style } = runboard;
    if (!module || names.has(name)) continue;
    names.add(name);
    void Promise.all([loadModule<RunListExtension>(module), style && loadStyle(document.createElement("link"), style)])
      .then(
        ([parts]) => parts,
        (error) => ({ Tools: () => <detail.BrokenExtension name={name} error={error} /> }),
      )
      .then((parts) => add({ ...parts, name }));
  }
  requested.value = names;
}

/** Whenever the address names a place, shows that job alone, in the view that a plugin gives. */
export function followPlaces(): void {
  effect(() => {
    const place = detail.wantedPlace.value;
    if (!place || detail.extensions.value.length !== requested.value?.size || !server.instance.value) return;
    untracked(() => {
      const attempts = place.tag ? undefined : jobs.value.find(({ name }) => name === place.run)?.attempts;
      const only = attempts?.map(({ name }) => name) ?? place.run;
      const alone = { only, hide: undefined, runs: undefined, attempts: undefined, table: undefined, page: undefined };
      const [view] = detail.askExtensions(({ locate }) => [locate?.(place) ?? []].flat());
      redirect({ ...detail.changesFor({}), ...alone, job: undefined, ...view });
    });
  });
}

export const ExtraTools = () => detail.drawExtensions(({ Tools }) => Tools && <Tools />);
export const ExtraHeaderTools = () => detail.drawExtensions(({ HeaderTools }) => HeaderTools && <HeaderTools />);
export const ExtraBadges = ({ run }: { run: Run }) =>
  detail.drawExtensions(({ Badge }) => Badge && <Badge run={run} />);
export const ExtraPanels = () => detail.drawExtensions(({ Panel }) => Panel && <Panel />);
