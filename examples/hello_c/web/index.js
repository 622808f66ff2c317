// The tab, on the bare contract: `mount` fills an element, and returns what to do when the tab is left.

import { effect, formatCount, getJson, server } from "runboard";

export function mount(element) {
  element.innerHTML = '<div class="rb-state"><h2></h2><p></p></div>';
  const [heading, line] = element.firstChild.children;

  async function refresh(signal) {
    try {
      const { greeting, runs } = await getJson("data/plugin/hello_c/greeting", {}, signal);
      heading.textContent = greeting;
      line.textContent = `C sees ${formatCount(runs, "run")}.`;
    } catch (error) {
      if (!signal.aborted) line.textContent = error.message;
    }
  }

  return effect(() => {
    // Reading the signal makes this run again whenever a run comes or goes.
    void server.catalog.value;
    const request = new AbortController();
    refresh(request.signal);
    return () => request.abort();
  });
}
