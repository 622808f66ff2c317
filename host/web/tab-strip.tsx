// The tabs that have data, as far as they fit, and a menu of all the others.

import { type ComponentChildren, Icon, Menu, useRef, useSize } from "runboard";
import { openTab, type Tab } from "./tabs";

const TAB_PADDING = 20;
const MENU_WIDTH = 76;
const measuringContext = document.createElement("canvas").getContext("2d");

/** The open one is always among them. */
function fitting(tabs: readonly Tab[], current: Tab | undefined, width: number): Tab[] {
  if (measuringContext) measuringContext.font = `500 ${getComputedStyle(document.body).font}`;
  // Titles are set with capitals, which are wider.
  const widthOf = ({ title }: Tab) => (measuringContext?.measureText(title).width ?? 0) + 4 + TAB_PADDING;
  let room = width - MENU_WIDTH - (current ? widthOf(current) : 0);
  return tabs.filter((tab) => {
    if (tab !== current && tab.hasData) room -= widthOf(tab);
    return tab === current || (tab.hasData && room >= 0);
  });
}

/** `children` get the room that is left. */
export function TabStrip(props: { tabs: readonly Tab[]; current: Tab | undefined; children: ComponentChildren }) {
  const { tabs, current, children } = props;
  const strip = useRef<HTMLDivElement>(null);
  const shown = fitting(tabs, current, useSize(strip).width);
  return (
    <div class="tab-strip" ref={strip}>
      <nav aria-label="Dashboards">
        {shown.map((tab) => (
          <button
            key={tab.name}
            type="button"
            aria-current={tab === current ? "page" : undefined}
            onClick={() => openTab(tab.name)}
          >
            {tab.title}
          </button>
        ))}
      </nav>
      {shown.length < tabs.length && <OtherTabs tabs={tabs.filter((tab) => !shown.includes(tab))} />}
      {children}
    </div>
  );
}

function OtherTabs({ tabs }: { tabs: readonly Tab[] }) {
  const face = (
    <>
      More
      <Icon name="chevron" />
    </>
  );
  const items = (hasData: boolean, close: () => void) =>
    tabs
      .filter((tab) => tab.hasData === hasData)
      .map((tab) => (
        <button
          key={tab.name}
          type="button"
          class="rb-item"
          onClick={() => {
            close();
            openTab(tab.name);
          }}
        >
          {tab.title}
        </button>
      ));
  return (
    <Menu label="More dashboards" look="rb-quiet" face={face}>
      {(close) => (
        <>
          {items(true, close)}
          {tabs.some((tab) => !tab.hasData) && <p class="rb-muted">No data yet</p>}
          {items(false, close)}
        </>
      )}
    </Menu>
  );
}
