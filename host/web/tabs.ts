// The tabs that the loaded plugins offer.

import { choiceSetting, detail, textSetting } from "runboard";

/** What `data/plugins_listing` answers. */
export type Listing = Record<string, { enabled: boolean; tab_name: string; runboard: ListedTab }>;

interface ListedTab {
  module: string | null;
  style: string | null;
  order: number;
  run_list: boolean;
  run_list_module: string | null;
  run_list_style: string | null;
}

export interface Tab {
  name: string;
  title: string;
  hasData: boolean;
  hasRunList: boolean;
  module: string;
  style: string | null;
}

const chosenTab = textSetting("tab");
/** The shell's own pages have their own key, so that any plugin's name can be a tab's. */
export const page = choiceSetting("page", ["tab", "plugins"]);

export function openTab(name: string): void {
  chosenTab.value = name;
  page.value = "tab";
  detail.openJob.value = "";
}

/** Tabs with data come first. */
export function tabsOf(listing: Listing): Tab[] {
  return Object.entries(listing)
    .sort(([, a], [, b]) => Number(b.enabled) - Number(a.enabled) || a.runboard.order - b.runboard.order)
    .flatMap(([name, { enabled, tab_name, runboard }]) => {
      const { module, style, run_list } = runboard;
      return module ? [{ name, title: tab_name || name, hasData: enabled, hasRunList: run_list, module, style }] : [];
    });
}

export function currentTab(tabs: readonly Tab[]): Tab | undefined {
  return tabs.find((tab) => tab.name === chosenTab.value) ?? tabs[0];
}
