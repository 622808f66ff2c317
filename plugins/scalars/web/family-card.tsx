// One run's family of tags: lines on a colour ramp, or a heat map.

import {
  Canvas,
  Card,
  CardButton,
  type CardPlace,
  Chart,
  Empty,
  type Figure,
  formatCount,
  formatInteger,
  formatValue,
  getJson,
  Icon,
  isPending,
  jobDescriptions,
  type Line,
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
  useState,
  View,
  zoomSetting,
} from "runboard";
import type { Family } from "./families";
import { type Cell, type Heat, HeatMap, rampAt } from "./heat-map";
import "./family.css";

/** More members begin as a heat map. */
const MAX_LINES = 32;
const CELL_SIZE = 4;
const CHROME_HEIGHT = 110;

const chosenRun = textSetting("scalars.family_run");
/** The families that are not in their usual view. */
const flipped = setSetting("scalars.flip");
const unfolded = setSetting("scalars.unfold");
const logTags = setSetting("scalars.log");

interface Lines {
  lines: { tag: string; number: number; steps: number[]; values: (number | string)[] }[];
}

const linesOf = ({ lines }: Lines): Line[] =>
  lines.map(({ tag, steps, values }, index) => ({
    label: tag,
    run: tag,
    color: rampAt(index / (lines.length - 1)),
    x: steps,
    y: values.map(Number),
  }));

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const patternOf = ({ prefix, suffix }: Family) => `(?-i)^${literally(prefix)}\\d+${literally(suffix)}$`;

function Ramp({ from, to }: { from: string; to: string }) {
  const stops = [0, 0.25, 0.5, 0.75, 1].map(rampAt).join();
  return (
    <span class="scalars-ramp rb-muted">
      {from}
      <span style={{ background: `linear-gradient(to right, ${stops})` }} />
      {to}
    </span>
  );
}

function RunMenu({ shown, runs }: { shown: string; runs: readonly Run[] }) {
  const face = (
    <>
      <Swatch color={runColors.value.get(shown)} />
      <TailName name={jobDescriptions.value.get(shown)?.label || shown} />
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

function HeatView({ family, map }: { family: Family; map: HeatMap }) {
  const [cell, setCell] = useState<Cell>();
  const member =
    cell && family.members.find(({ tag }) => Number.parseInt(tag.slice(family.prefix.length), 10) === cell[3]);
  return (
    <Canvas
      label={`Heat map of ${family.tag}`}
      paint={(easel) => map.paint(easel)}
      inputs={[map]}
      onPointerMove={({ offsetX, offsetY, currentTarget }) =>
        setCell(map.cellAt(offsetX, offsetY, currentTarget.getBoundingClientRect()))
      }
      onPointerLeave={() => setCell(undefined)}
      onClick={() => member && navigate({ "scalars.full": member.tag, step: String(cell?.[2]) })}
    >
      <span class="rb-x-name rb-name scalars-reading">
        {cell && member ? `${member.tag}: ${formatValue(Number(cell[1]))} at step ${formatInteger(cell[2])}` : "Step"}
      </span>
    </Canvas>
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
    async (signal) => run && getJson<Lines | Heat>("data/plugin/scalars/family", query, signal),
    query,
    revisionOf(run ? [run] : []),
  );
  const answer = loaded.state === "ready" ? loaded.value : undefined;
  const map = useMemo(() => (answer && "rows" in answer ? new HeatMap(answer, log) : undefined), [answer, log]);
  const lines = useMemo(() => (answer && "lines" in answer ? linesOf(answer) : []), [answer]);

  const names = { title: `${tag} in ${run?.name}`, xName: "Step" };
  const figure: Figure = map
    ? { ...names, yName: tag, legend: [], paint: (easel) => map.paint(easel) }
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
  const [first, last] = map
    ? [map.values.min, map.values.max].map((value) => formatValue(value, 3))
    : [lines[0], lines.at(-1)].map((line) => line?.label.slice(prefix.length, line.label.length - suffix.length));
  const content = () => (
    <>
      {map ? (
        <HeatView family={family} map={map} />
      ) : (
        <Chart
          label={tag}
          lines={lines}
          xName="Step"
          log={log}
          zoom={zoom.value}
          onZoom={(next) => {
            zoom.value = next;
          }}
        />
      )}
      <footer class="rb-footer scalars-family">
        <RunMenu shown={run?.name ?? ""} runs={runs} />
        <Ramp from={first ?? ""} to={last ?? ""} />
        <CardButton
          hint="Give each tag a card of its own too"
          pressed={unfolded.value.has(tag)}
          onClick={() => unfolded.toggle(tag)}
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
