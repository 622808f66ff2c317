// The bar along the top: tabs, what the server is doing, the way to its plugins, and the theme.

import { formatBytes, formatCount, formatInteger, Icon, IconButton, server, theme } from "runboard";
import { ExtraHeaderTools } from "./extensions";
import { sidebarIsOpen, toggleSidebar } from "./sidebar";
import { TabStrip } from "./tab-strip";
import { page, type Tab } from "./tabs";

/** What `data/environment` answers. */
export interface Environment {
  version: string;
  data_location: string;
  window_title: string;
}

export function Header(props: {
  tabs: readonly Tab[];
  current: Tab | undefined;
  environment: Environment | undefined;
}) {
  const { tabs, current, environment } = props;
  const otherTheme = theme.value === "dark" ? "light" : "dark";
  return (
    <header class="top-bar">
      <IconButton
        icon="sidebar"
        label={sidebarIsOpen() ? "Hide the run list" : "Show the run list"}
        onClick={toggleSidebar}
        disabled={current?.hasRunList === false}
      />
      <h1 title={environment && `runboard ${environment.version}`}>
        <img src="static/icon.svg" alt="" width="18" height="18" />
        <span class="rb-name">{environment?.window_title || "runboard"}</span>
      </h1>
      <TabStrip tabs={tabs} current={current}>
        <span class="rb-name rb-tail rb-muted location" title={environment?.data_location}>
          <bdi>{environment?.data_location}</bdi>
        </span>
      </TabStrip>
      <ServerStatus />
      <ExtraHeaderTools />
      <button
        type="button"
        class="rb-quiet plugins-button"
        aria-pressed={page.value === "plugins"}
        onClick={() => {
          page.value = page.value === "plugins" ? "tab" : "plugins";
        }}
      >
        <Icon name="plug" />
        Plugins
      </button>
      <IconButton
        icon={otherTheme === "dark" ? "moon" : "sun"}
        label={`Switch to the ${otherTheme} theme`}
        onClick={() => {
          theme.value = otherTheme;
        }}
      />
    </header>
  );
}

function ServerStatus() {
  const progress = server.loading.value;
  if (!server.reachable.value) {
    return (
      <span class="status status-away" role="alert">
        {server.refusal.value ? "Not live, retrying" : "Server unreachable, retrying"}
      </span>
    );
  }
  if (progress) {
    const files = `${formatInteger(progress.files_done)} of ${formatCount(progress.files_total, "file")}`;
    return (
      <span class="status rb-number" title={files}>
        <progress aria-label="Reading logs" value={progress.bytes_done} max={Math.max(progress.bytes_total, 1)} />
        Read {formatBytes(progress.bytes_done)} of {formatBytes(progress.bytes_total)}
      </span>
    );
  }
  if (server.problems.value.some(({ kind }) => kind === "unreadable")) {
    return (
      <span class="status status-stale" title="Some logs cannot be read. The rest are still followed.">
        Not up to date
      </span>
    );
  }
  return server.instance.value ? (
    <span class="status status-live" title="New points appear as they are written">
      Live
    </span>
  ) : null;
}
