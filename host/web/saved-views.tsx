// Views saved under a name. Each is no more than an address, which this browser keeps.

import { addressWith, Icon, IconButton, Menu, textSetting, useState, withStorage } from "runboard";

const STORAGE_KEY = "runboard.views";

type SavedView = [name: string, fragment: string];

/** It travels in the address, so whoever is sent a view can save it under the same name. */
const viewName = textSetting("view");

function storedViews(): SavedView[] {
  const isView = (view: unknown) => Array.isArray(view) && typeof view[0] === "string" && /^#/.test(view[1]);
  return withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? "[]").filter(isView)) ?? [];
}

function Views({ close }: { close(): void }) {
  const [views, setViews] = useState(storedViews);
  const [name, setName] = useState(viewName.value);
  const [refused, setRefused] = useState(false);
  const replace = (old: string, ...added: SavedView[]) => {
    // Another window may have saved one meanwhile.
    const next = [...storedViews().filter(([other]) => other !== old), ...added];
    withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(next)));
    setViews(storedViews());
    setRefused(JSON.stringify(storedViews()) !== JSON.stringify(next));
  };
  const saveView = () => {
    if (!name.trim()) return;
    viewName.value = name.trim();
    replace(name.trim(), [name.trim(), addressWith({})]);
  };
  return (
    <div class="rb-form saved-views">
      <div class="rb-row">
        <input
          class="rb-input"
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
      {refused && (
        <p role="alert">This browser keeps nothing for this page. Bookmark the address, which holds the whole view.</p>
      )}
      {views.map(([each, fragment]) => (
        <div key={each} class="rb-row">
          <a class="rb-item" href={fragment} onClick={close}>
            <span class="rb-name">{each}</span>
          </a>
          <IconButton icon="close" label={`Forget ${each}`} onClick={() => replace(each)} />
        </div>
      ))}
    </div>
  );
}

export function SavedViews() {
  return (
    <Menu label="Saved views" look="rb-quiet" face={<Icon name="bookmark" />}>
      {(close) => <Views close={close} />}
    </Menu>
  );
}
