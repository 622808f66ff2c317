// The contract between the shell and a plugin's scripts.

import { type ComponentType, render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Failed } from "./controls/states";
import { reasonOf } from "./data/reason";
import type { Run } from "./state/changes";

type Unmount = (() => void) | undefined;

/** What a plugin's `index.js` exports. */
export interface Dashboard {
  /** Fills `element` when the tab is opened. The function it may return is called when the tab is left. */
  mount(element: HTMLElement): Unmount | Promise<Unmount>;
}

/** What a plugin's `run_list.js` may export. It is loaded with the page, so keep it small. */
export interface RunListExtension {
  /** Small buttons above the run list. */
  Tools?: ComponentType;
  /** Drawn after a run's name. */
  Badge?: ComponentType<{ run: Run }>;
  /** Drawn above whichever tab is open, in a column layout. It stays mounted, and draws nothing until it is wanted. */
  Panel?: ComponentType;
}

/** Makes a tab's `mount` from a component. If the component throws, the tab says why. */
export function mountComponent(Content: ComponentType): Dashboard["mount"] {
  function Guarded() {
    const [error, retry] = useErrorBoundary();
    return error ? <Failed reason={reasonOf(error)} retry={retry} /> : <Content />;
  }
  return (element) => {
    render(<Guarded />, element);
    return () => render(null, element);
  };
}
