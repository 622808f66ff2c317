// The card of a family of tags.

import {
  Card,
  CardButton,
  type CardPlace,
  detail,
  Empty,
  type Figure,
  formatCount,
  getJson,
  Icon,
  isPending,
  Menu,
  NamePicker,
  navigate,
  type Run,
  revisionOf,
  runColors,
  SaveFigure,
  Swatch,
  setSetting,
  TailName,
  textSetting,
  urlOf,
  useLive,
  useMemo,
  useRunsOf,
  View,
  zoomSetting,
} from "runboard";
import type { Family } from "./families";
import "./family.css";

/** More members begin as a heat map. */
const MAX_LINES = 32;
const CELL_SIZE = 4;
const CHROME_HEIGHT = 110;

const chosenRun = textSetting("scalars.family_run");
/** The families that are not in their usual view. */
const flipped = setSetting("scalars.flip");
const expanded = setSetting("scalars.unfold");
const logTags = setSetting("scalars.log");

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const patternOf = ({ prefix, suffix }: Family) => `(?-i)^${literally(prefix)}\\d+${literally(suffix)}$`;

function RunMenu({ shown, runs }: { shown: string; runs: readonly Run[] }) {
  const face = (
    <>
      <Swatch color={runColors.value.get(shown)} />
      <TailName name={detail.jobDescriptions.value.get(shown)?.label || shown} />
      <Icon name="chevron" />
    </>
  );
  return (
    <Menu label="Choose the run" look="rb-quiet" face={face}>
      {(close) => (
        <NamePicker label="Find a run" names={runs.map(({ name }) => name)}>
          {(name) => (
            <button
              key={name}
              type="button"
              class="rb-item"
              aria-pressed={name === shown}
              onClick={() => {
                chosenRun.value = name;
                close();
              }}
            >
              <TailName name={name} />
            </button>
          )}
        </NamePicker>
      )}
    </Menu>
  );
}

export function FamilyCard({ family, place }: { family: Family; place: CardPlace }) {
  const { tag, prefix, suffix, members } = family;
  const runs = useRunsOf(family);
  const run = runs.find(({ name }) => name === chosenRun.value) ?? runs[0];
  const asHeat = members.length > MAX_LINES !== flipped.value.has(tag);
  const log = logTags.value.has(tag);
  const zoom = useMemo(() => zoomSetting(`scalars.zoom.step.${tag}`), [tag]);
  const height = (place.fullSize ? innerHeight - CHROME_HEIGHT : place.width) - CHROME_HEIGHT;
  const pixels = asHeat ? place.width / CELL_SIZE : place.width * Math.min(1, MAX_LINES / members.length);
  const query = {
    run: run?.name,
    prefix,
    suffix,
    width: Math.min(2 ** Math.ceil(Math.log2(Math.max(pixels, 16))), 2048),
    rows: asHeat ? Math.min(Math.max(Math.floor(height / 3), 16), 1024) : undefined,
    from: zoom.value.x && Math.floor(zoom.value.x.min),
    to: zoom.value.x && Math.ceil(zoom.value.x.max),
  };
  const loaded = useLive(
    async (signal) => run && getJson<detail.FamilyAnswer>("data/plugin/scalars/family", query, signal),
    query,
    revisionOf(run ? [run] : []),
  );
  const answer = loaded.state === "ready" ? loaded.value : undefined;
  const drawing = useMemo(() => new detail.FamilyDrawing(answer ?? { lines: [] }, log), [answer, log]);
  const { map, lines } = drawing;

  const names = { title: `${tag} in ${run?.name}`, xName: "Step" };
  const figure: Figure = map
    ? { ...names, yName: tag, legend: [], paint: (target) => map.paint(target) }
    : { ...names, yName: "Value", lines, log, zoom: zoom.value };
  const actions = (
    <>
      {zoom.value.x && (
        <CardButton
          hint="Show all steps again"
          pressed
          onClick={() => {
            zoom.value = {};
          }}
        >
          Reset zoom
        </CardButton>
      )}
      <CardButton hint={asHeat ? "A line for each tag" : "A row for each tag"} onClick={() => flipped.toggle(tag)}>
        {asHeat ? "Lines" : "Heat map"}
      </CardButton>
      <CardButton hint="Logarithmic values" pressed={log} onClick={() => logTags.toggle(tag)}>
        Log
      </CardButton>
      <SaveFigure figure={figure}>
        <div class="rb-field">
          <span class="rb-muted">Its points</span>
          <a
            class="rb-button"
            href={urlOf("data/plugin/scalars/export", { runs: run?.id, tag: patternOf(family), points: "main" })}
            download
          >
            CSV
          </a>
        </div>
      </SaveFigure>
    </>
  );
  const content = () => (
    <>
      <detail.FamilyChart
        family={tag}
        members={members.map((member) => member.tag)}
        drawing={drawing}
        log={log}
        zoom={zoom.value}
        onZoom={(next) => {
          zoom.value = next;
        }}
        onPick={(member, step) => navigate({ "scalars.full": member, step: String(step) })}
      />
      <footer class="rb-footer scalars-family">
        <RunMenu shown={run?.name ?? ""} runs={runs} />
        <detail.FamilyRamp drawing={drawing} />
        <CardButton
          hint="Give each tag a card of its own too"
          pressed={expanded.value.has(tag)}
          onClick={() => expanded.toggle(tag)}
        >
          {formatCount(members.length, "tag")}
        </CardButton>
      </footer>
    </>
  );
  return (
    <Card info={family} place={place} actions={actions} busy={isPending(loaded)}>
      {run ? <View of={loaded}>{content}</View> : <Empty title="No selected run has these tags" />}
    </Card>
  );
}
