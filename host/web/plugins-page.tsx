// Every module that the server found, and what became of it.

import { type ComponentChildren, formatCount, getJson, server, useLive, View } from "runboard";
import { openTab, page, type Tab } from "./tabs";
import "./plugins-page.css";

/** Those that need attention come first. */
const STATES = ["refused", "active", "no data", "declined", "disabled", "shadowed"] as const;

interface Module {
  name: string;
  /** Null, like `abi`, if the module could not be asked. */
  version: string | null;
  abi: string | null;
  path: string;
  state: (typeof STATES)[number];
  reason: string;
  flags: readonly { name: string; help: string; default: string | null }[];
  routes: readonly { methods: readonly string[]; path: string }[];
}

/** What `data/modules` answers. */
interface Modules {
  abi: string;
  search_path: readonly string[];
  modules: readonly Module[];
}

export function PluginsLink({ children }: { children: ComponentChildren }) {
  const open = () => {
    page.value = "plugins";
  };
  return (
    <button type="button" class="link" onClick={open}>
      {children}
    </button>
  );
}

export function PluginsPage({ tabs }: { tabs: readonly Tab[] }) {
  const found = useLive((signal) => getJson<Modules>("data/modules", {}, signal), "modules", server.plugins.value);
  return (
    <View of={found}>
      {({ abi, modules, search_path: folders }) => (
        <div class="plugins">
          <h2>
            Plugins
            <span class="rb-muted">
              {formatCount(modules.length, "module")} found · this runboard has plugin ABI {abi}
            </span>
          </h2>
          {STATES.flatMap((state) => modules.filter((module) => module.state === state)).map((module) => (
            <ModuleCard key={module.path} module={module} tab={tabOf(module, tabs)} />
          ))}
          <SearchPath folders={folders} />
        </div>
      )}
    </View>
  );
}

/** A module that is not running may share its name with one that is. */
function tabOf({ name, state }: Module, tabs: readonly Tab[]): Tab | undefined {
  return state === "active" || state === "no data" ? tabs.find((tab) => tab.name === name) : undefined;
}

function ModuleCard({ module, tab }: { module: Module; tab: Tab | undefined }) {
  const { name, version, abi, path, state, reason, flags, routes } = module;
  return (
    <section class="module" aria-label={name} data-state={state}>
      <header>
        <h3>{name}</h3>
        <span class="module-state">{state}</span>
        <p class="rb-muted">{[version && `Version ${version}`, abi && `ABI ${abi}`].filter(Boolean).join(" · ")}</p>
        {tab && (
          <button type="button" class="link" onClick={() => openTab(tab.name)}>
            Open its tab
          </button>
        )}
      </header>
      <dl>
        {reason && (
          <Fact name="Why">
            <p class="module-reason">{reason}</p>
          </Fact>
        )}
        <Fact name="File">
          <code>{path}</code>
        </Fact>
        {flags.length > 0 && (
          <Fact name="Flags">
            {flags.map((flag) => (
              <div key={flag.name}>
                <code>
                  --{flag.name}
                  {flag.default && <span class="rb-muted"> (default: {flag.default})</span>}
                </code>
                <p class="rb-muted">{flag.help}</p>
              </div>
            ))}
          </Fact>
        )}
        {routes.length > 0 && (
          <Fact name="Routes">
            {routes.map((route) => (
              <code key={`${route.methods} ${route.path}`}>
                <span class="rb-muted">{route.methods.join(", ").padEnd("POST".length)}</span> {route.path}
              </code>
            ))}
          </Fact>
        )}
      </dl>
    </section>
  );
}

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function SearchPath({ folders }: { folders: readonly string[] }) {
  return (
    <section class="search-path" aria-label="Search path">
      <h2>Search path</h2>
      <p class="rb-muted">
        Copy a module into one of these folders, and it loads without a restart. The first of a name wins.
      </p>
      <ol>
        {folders.map((folder) => (
          <li key={folder}>
            <code>{folder}</code>
          </li>
        ))}
      </ol>
      <p class="rb-muted">
        To start a plugin of your own: <code>runboard plugins new NAME</code>
      </p>
    </section>
  );
}
