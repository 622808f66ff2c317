// The tab. The page supplies "runboard", so there is nothing to install or bundle.

import { formatCount, getJson, h, mountComponent, server, useLive, View } from "runboard";

function Hello() {
  // Asked again whenever a run comes or goes.
  const answer = useLive((signal) => getJson("data/plugin/hello/greeting", {}, signal), "hello", server.catalog.value);
  return h(View, { of: answer }, ({ greeting, runs }) =>
    h("div", { class: "rb-state" }, h("h2", null, greeting), h("p", null, `C++ sees ${formatCount(runs, "run")}.`)),
  );
}

export const mount = mountComponent(Hello);
