// What plugins add to the run list. Unlike a tab, it is there whichever tab is open.

import {
  type ComponentChildren,
  Icon,
  type Run,
  type RunListExtension,
  reasonOf,
  signal,
  useErrorBoundary,
} from "runboard";
import { loadModule, loadStyle } from "./assets";
import type { Listing } from "./tabs";

const extensions = signal<readonly (RunListExtension & { name: string })[]>([]);
const requested = new Set<string>();

/** Loads those that are new in a listing. */
export function loadExtensions(listing: Listing): void {
  for (const [name, { runboard }] of Object.entries(listing)) {
    const { run_list_module: module, run_list_style: style } = runboard;
    if (!module || requested.has(name)) continue;
    requested.add(name);
    void Promise.all([loadModule<RunListExtension>(module), style && loadStyle(document.createElement("link"), style)])
      .then(
        ([parts]) => parts,
        (error) => ({ Tools: () => <Broken name={name} error={error} /> }),
      )
      .then((parts) => {
        extensions.value = [...extensions.value, { ...parts, name }].sort((a, b) => a.name.localeCompare(b.name));
      });
  }
}

function Broken({ name, error }: { name: string; error: unknown }) {
  return (
    <span class="run-damaged" role="img" title={`The plugin ${name} failed: ${reasonOf(error)}`}>
      <Icon name="warning" />
    </span>
  );
}

function Guard({ name, children }: { name: string; children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  return error ? <Broken name={name} error={error} /> : children;
}

function each(draw: (extension: RunListExtension) => ComponentChildren) {
  return extensions.value.map((extension) => (
    <Guard key={extension.name} name={extension.name}>
      {draw(extension)}
    </Guard>
  ));
}

export const ExtraTools = () => each(({ Tools }) => Tools && <Tools />);
export const ExtraBadges = ({ run }: { run: Run }) => each(({ Badge }) => Badge && <Badge run={run} />);
export const ExtraPanels = () => each(({ Panel }) => Panel && <Panel />);
