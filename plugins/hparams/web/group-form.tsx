import {
  batch,
  CheckedInput,
  CheckItem,
  formatCount,
  getJson,
  NamePicker,
  runGroups,
  runs,
  showing,
  View,
} from "runboard";
import { type Columns, ROUTES, useColumns } from "./data";
import { groupBy, grouping, groupPattern, tableIsOpen, tableView } from "./settings";

const isSeed = (name: string) => /seed|random_?state/i.test(name);

function group(names: Iterable<string>, pattern = ""): void {
  batch(() => {
    groupBy.value = new Set(names);
    groupPattern.value = pattern;
  });
}

/** What tells configurations apart. A text that no two runs share, such as a folder's name, does not. */
function allButSeed({ hparams }: Columns): string[] {
  const isName = ({ values, is_text: isText }: Columns["hparams"][number]) =>
    isText && values > 2 && values >= runs.value.length;
  const others = hparams.filter((hparam) => !isSeed(hparam.name) && !isName(hparam));
  const differing = others.filter(({ values }) => values > 1);
  return (differing.length > 0 ? differing : others.slice(0, 1)).map(({ name }) => name);
}

function ByHparams({ columns }: { columns: Columns }) {
  const names = columns.hparams.map(({ name }) => name);
  if (names.length === 0) return <p class="rb-muted">No run has logged hyperparameters.</p>;
  const toggle = (name: string) => {
    groupBy.toggle(name);
    groupPattern.value = "";
  };
  return (
    <>
      <button type="button" class="rb-button" onClick={() => group(allButSeed(columns))}>
        All but seed
      </button>
      <NamePicker label="Find a hyperparameter" names={names}>
        {(name) => <CheckItem key={name} name={name} checked={groupBy.value.has(name)} onToggle={() => toggle(name)} />}
      </NamePicker>
    </>
  );
}

export function GroupForm() {
  const columns = useColumns();
  const check = async (pattern: string, signal: AbortSignal) => {
    const found = await getJson<unknown[]>(`${ROUTES}/groups`, { pattern }, signal);
    if (pattern && found.length === 0) throw new Error("No run's name matches this pattern");
  };
  return (
    <div class="rb-form hparams-grouping">
      <h2>By hyperparameters</h2>
      <View of={columns}>{(found) => <ByHparams columns={found} />}</View>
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
            }}
          >
            Leaderboard
          </button>
          <button type="button" class="rb-button" onClick={() => group([])}>
            Ungroup
          </button>
        </div>
      )}
    </div>
  );
}
