// The page's shell: tabs, run list and notices. It knows no dashboard.

import { detail, getJson, render, server, useEffect, useLive, View } from "runboard";
import { loadModule } from "./assets";
import { ExtraPanels, followPlaces, loadExtensions } from "./extensions";
import { type Environment, Header } from "./header";
import { JobPage } from "./job-page";
import { Notices } from "./notices";
import { PluginsPage } from "./plugins-page";
import { Sidebar } from "./sidebar";
import { NoTabs, TabContent } from "./tab-content";
import { currentTab, type Listing, page, tabsOf } from "./tabs";
import "./shell.css";

function Shell() {
  const about = useLive((signal) => getJson<Environment>("data/environment", {}, signal), "environment");
  const listing = useLive(
    (signal) => getJson<Listing>("data/plugins_listing", {}, signal),
    "plugins",
    server.plugins.value,
  );
  const environment = about.state === "ready" ? about.value : undefined;
  const tabs = listing.state === "ready" ? tabsOf(listing.value) : [];
  const tab = page.value === "tab" ? currentTab(tabs) : undefined;

  useEffect(() => {
    document.title = environment?.window_title || "runboard";
  }, [environment]);
  useEffect(() => {
    if (listing.state === "ready") loadExtensions(listing.value);
  }, [listing]);

  return (
    <>
      <Header tabs={tabs} current={tab} environment={environment} />
      <Notices />
      <div class="workspace">
        {tab?.hasRunList !== false && <Sidebar />}
        <div class="stack">
          {tab?.hasRunList !== false && <ExtraPanels />}
          <main>
            {page.value === "plugins" && <PluginsPage tabs={tabs} />}
            {page.value === "tab" && detail.openJob.value && <JobPage name={detail.openJob.value} />}
            {page.value === "tab" && !detail.openJob.value && (
              <View of={listing}>
                {(plugins) =>
                  tab ? <TabContent key={tab.name} tab={tab} /> : <NoTabs plugins={Object.keys(plugins)} />
                }
              </View>
            )}
          </main>
        </div>
      </div>
    </>
  );
}

/** Fetches the code of the first tab and of the extensions while the shell is still being drawn. */
async function warmUp(): Promise<void> {
  const listing = await getJson<Listing>("data/plugins_listing");
  const tab = currentTab(tabsOf(listing));
  await Promise.all([tab && loadModule(tab.module), loadExtensions(listing)]);
}

// The shell asks again, and says what fails.
warmUp().catch(() => {});
detail.followServer();
detail.followAnnotations();
followPlaces();
render(<Shell />, document.getElementById("shell") ?? document.body);
