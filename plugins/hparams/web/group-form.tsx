import { batch, CheckedInput, CheckItem, formatCount, getJson, NamePicker, runGroups, showing, View } from "runboard";
import { type Columns, ROUTES, useColumns } from "./data";
import { groupBy, grouping, groupPattern, tableIsOpen, tableView } from "./settings";

function group(names: Iterable<string>, pattern = ""): void {
  batch(() => {
    groupBy.value = new Set(names);
    groupPattern.value = pattern;
  });
}

function ByHparams({ columns, close }: { columns: Columns; close(): void }) {
  const names = columns.hparams.map(({ name }) => name);
  if (names.length === 0) return <p class="rb-muted">No run has logged hyperparameters.</p>;
  const toggle = (name: string) => {
    groupBy.toggle(name);
    groupPattern.value = "";
  };
  return (
    <>
      <button
        type="button"
        class="rb-button"
        onClick={() => {
          group(columns.all_but_seed);
          close();
        }}
      >
        All but seed
      </button>
      <NamePicker label="Find a hyperparameter" names={names}>
        {(name) => <CheckItem key={name} name={name} checked={groupBy.value.has(name)} onToggle={() => toggle(name)} />}
      </NamePicker>
    </>
  );
}

export function GroupForm({ close }: { close(): void }) {
  const columns = useColumns();
  const check = async (pattern: string, signal: AbortSignal) => {
    const found = await getJson<unknown[]>(`${ROUTES}/groups`, { pattern }, signal);
    if (pattern && found.length === 0) throw new Error("No run's name matches this pattern");
  };
  return (
    <div class="rb-form hparams-grouping">
      <h2>By hyperparameters</h2>
      <View of={columns}>{(found) => <ByHparams columns={found} close={close} />}</View>
      <h2>By a pattern on the name</h2>
      <CheckedInput
        label="Pattern on the name"
        placeholder="(.*)_seed\d+"
        setting={showing(groupPattern.value, (pattern) => group([], pattern))}
        check={check}
      />
      <p class="rb-muted">Runs belong together if the parts in brackets are the same.</p>
      {grouping() && (
        <div class="rb-row">
          <span class="rb-muted">{formatCount(runGroups.value.length, "group")}</span>
          <button
            type="button"
            class="rb-button"
            onClick={() => {
              tableView.value = "groups";
              tableIsOpen.value = true;
              close();
            }}
          >
            Leaderboard
          </button>
          <button
            type="button"
            class="rb-button"
            onClick={() => {
              group([]);
              close();
            }}
          >
            Ungroup
          </button>
          <button type="button" class="rb-button" onClick={close}>
            Done
          </button>
        </div>
      )}
    </div>
  );
}
