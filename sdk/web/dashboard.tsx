// The contract between the shell and a plugin's scripts.

import { type ComponentType, render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Failed } from "./controls/states";
import { reasonOf } from "./data/reason";

type Unmount = (() => void) | undefined;

/** What a plugin's `index.js` exports. */
export interface Dashboard {
  /** Fills `element` when the tab is opened. The function it may return is called when the tab is left. */
  mount(element: HTMLElement): Unmount | Promise<Unmount>;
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
