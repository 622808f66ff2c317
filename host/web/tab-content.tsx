// Loads a plugin's module and style sheet, and gives it an element to fill.

import { type Dashboard, Empty, Failed, Loading, reasonOf, useLayoutEffect, useRef, useState } from "runboard";
import { loadModule, loadStyle } from "./assets";
import { PluginsLink } from "./plugins-page";
import type { Tab } from "./tabs";

async function loadDashboard(module: string): Promise<Dashboard> {
  const dashboard = await loadModule<Dashboard>(module);
  if (typeof dashboard.mount !== "function") throw new Error(`${module} does not export a function named mount.`);
  return dashboard;
}

export function TabContent({ tab }: { tab: Tab }) {
  const element = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<"loading" | "mounted" | { failure: string }>("loading");

  useLayoutEffect(() => {
    // The style sheet leaves with its tab, so that no plugin's rules reach another's.
    const link = document.createElement("link");
    let left = false;
    const mounting = Promise.all([loadDashboard(tab.module), tab.style && loadStyle(link, tab.style)]).then(
      ([dashboard]) => (left || !element.current ? undefined : dashboard.mount(element.current)),
    );
    mounting.then(
      () => setState("mounted"),
      (error) => setState({ failure: reasonOf(error) }),
    );
    return () => {
      left = true;
      link.remove();
      // Outside the shell's rendering, so that a tab that throws on leaving does not take the page with it.
      mounting.then(
        (unmount) => typeof unmount === "function" && unmount(),
        () => {},
      );
    };
  }, [tab.module, tab.style]);

  // A browser remembers a module's failure until the page is loaded again.
  if (typeof state === "object") {
    return <Failed reason={`The ${tab.title} tab could not start: ${state.failure}`} retry={() => location.reload()} />;
  }
  return (
    <>
      <div class="dashboard" ref={element} />
      {state === "loading" && <Loading />}
    </>
  );
}

export function NoTabs({ plugins }: { plugins: readonly string[] }) {
  return (
    <Empty title={plugins.length === 0 ? "No plugins are loaded" : "No loaded plugin has a tab"}>
      <p>
        Every dashboard is a plugin. Start runboard with <code>--plugin_dir</code> set to a folder that holds some.
      </p>
      <PluginsLink>See where it looks</PluginsLink>
    </Empty>
  );
}
