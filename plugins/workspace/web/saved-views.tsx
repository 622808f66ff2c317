// Views saved under a name. Each is no more than an address.

import {
  addressWith,
  detail,
  formatCount,
  getJson,
  IconButton,
  sortByName,
  textSetting,
  useLive,
  useState,
} from "runboard";
import { entriesOf, ROUTES, useChanges } from "./state";

/** Where release 1.0 kept views. */
const STORAGE_KEY = "runboard.views";

type SavedView = [name: string, fragment: string];

/** It travels in the address, so whoever is sent a view can save it under the same name. */
const viewName = textSetting("view");

const isView = (view: unknown) => Array.isArray(view) && typeof view[0] === "string" && /^#/.test(view[1]);

function viewsOfBrowser(): SavedView[] {
  return detail.withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? "[]").filter(isView)) ?? [];
}

function ViewList({
  views,
  close,
  forget,
}: {
  views: readonly SavedView[];
  close(): void;
  forget(name: string): void;
}) {
  return views.map(([name, fragment]) => (
    <div key={name} class="rb-row">
      <a class="rb-item workspace-wide" href={fragment} onClick={close}>
        <span class="rb-name">{name}</span>
      </a>
      <IconButton icon="close" label={`Forget ${name}`} onClick={() => forget(name)} />
    </div>
  ));
}

/** Offers the notes of log directories that may have been this one before it moved. */
function Reconnect() {
  const { fault, reconnect } = useChanges();
  const [count, setCount] = useState(0);
  const loaded = useLive(
    (signal) => getJson<{ location: string; known_jobs: number }[]>(`${ROUTES}/others`, {}, signal),
    count,
  );
  const others = loaded.state === "ready" ? loaded.value.sort((a, b) => b.known_jobs - a.known_jobs) : [];
  return (
    <>
      {others.length > 0 && <h2>Have these logs moved? Take up the notes and views of</h2>}
      {others.map(({ location, known_jobs: known }) => (
        <div key={location} class="rb-row">
          <span
            class="rb-name rb-tail workspace-wide"
            title={`${location}\nIt names ${formatCount(known, "job")} of these logs.`}
          >
            <bdi>{location}</bdi>
          </span>
          <button type="button" class="rb-button" onClick={() => reconnect(location).then(() => setCount(count + 1))}>
            Reconnect
          </button>
        </div>
      ))}
      {fault && <p role="alert">{fault}</p>}
    </>
  );
}

export function SavedViews({ close }: { close(): void }) {
  const { fault, set } = useChanges();
  const [ofBrowser, setOfBrowser] = useState(viewsOfBrowser);
  const [name, setName] = useState(viewName.value);
  const saveView = () => {
    if (!name.trim()) return;
    viewName.value = name.trim();
    void set("views", name.trim(), addressWith({}));
  };
  const forgetInBrowser = (old: string) => {
    detail.withStorage((storage) =>
      storage.setItem(STORAGE_KEY, JSON.stringify(viewsOfBrowser().filter(([other]) => other !== old))),
    );
    setOfBrowser(viewsOfBrowser());
  };
  const shared = sortByName([...entriesOf("views")].filter(isView), ([each]) => each);
  return (
    <div class="rb-form workspace-form workspace-menu">
      <div class="rb-row">
        <input
          class="rb-input workspace-wide"
          aria-label="Name of this view"
          placeholder="Name this view"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && saveView()}
        />
        <button type="button" class="rb-button" disabled={!name.trim()} onClick={saveView}>
          Save view
        </button>
      </div>
      {fault && <p role="alert">{fault}</p>}
      <ViewList views={shared} close={close} forget={(old) => set("views", old, "")} />
      {ofBrowser.length > 0 && <h2>Only in this browser</h2>}
      <ViewList views={ofBrowser} close={close} forget={forgetInBrowser} />
      <Reconnect />
    </div>
  );
}
