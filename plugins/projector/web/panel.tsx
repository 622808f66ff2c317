// Beside the points: how they look, and which of them are wanted.

import {
  Choice,
  FilterInput,
  formatInteger,
  formatValue,
  IconButton,
  type Loaded,
  Select,
  type Setting,
  Swatch,
  showing,
  Toggle,
  View,
  VirtualRows,
} from "runboard";
import type { Coloring } from "./coloring";
import type { Field } from "./metadata";
import * as settings from "./settings";
import type { Components, Neighbor } from "./wire";

/** No heading has a tab in it. */
export const NO_COLOR = "\t";
const ROW_HEIGHT = 26;

function NumberSelect(props: {
  label: string;
  options: readonly (readonly [number, string])[];
  setting: Setting<number>;
}) {
  const { label, options, setting } = props;
  const asText = showing(String(setting.value), (next) => {
    setting.value = Number(next);
  });
  return <Select label={label} options={options.map(([number, text]) => [String(number), text])} setting={asText} />;
}

const counts = (...numbers: number[]) => numbers.map((number) => [number, formatInteger(number)] as const);

export function Looks(props: {
  pca: Components;
  fields: readonly Field[];
  label: Field | undefined;
  color: Field | undefined;
  coloring: Coloring;
  hasSprites: boolean;
}) {
  const { pca, fields, label, color, coloring } = props;
  const names = fields.map(({ name }) => [name, name] as const);
  const field = (setting: Setting<string>, shown: string) =>
    showing(shown, (next) => {
      setting.value = next;
    });
  const components = Array.from(
    pca.variance,
    (share, index) => [index + 1, `Component ${index + 1}, ${formatValue(100 * share, 3)}%`] as const,
  );
  const axes = settings.components.slice(0, Math.min(settings.space.value === "2d" ? 2 : 3, components.length));
  return (
    <div class="rb-form">
      {settings.method.value === "umap" ? (
        <NumberSelect label="Neighbours" options={counts(5, 10, 15, 30, 50, 100)} setting={settings.umapNeighbors} />
      ) : (
        axes.map((setting, axis) => (
          <NumberSelect key={axis} label={"XYZ".charAt(axis)} options={components} setting={setting} />
        ))
      )}
      {fields.length > 1 && (
        <Select label="Label by" options={names} setting={field(settings.labelBy, label?.name ?? "")} />
      )}
      {fields.length > 0 && (
        <Select
          label="Colour by"
          options={[[NO_COLOR, "Nothing"], ...names]}
          setting={field(settings.colorBy, color?.name ?? NO_COLOR)}
        />
      )}
      {coloring.keys.length > 0 && (
        <ul class="projector-keys" aria-label="Colours">
          {coloring.keys.map((key) => (
            <li
              key={key.label}
              title={key.count === undefined ? undefined : `${key.label}: ${formatInteger(key.count)}`}
            >
              <Swatch color={key.color} />
              <span class="rb-name">{key.label}</span>
            </li>
          ))}
        </ul>
      )}
      {props.hasSprites && <Toggle label="Dots in place of thumbnails" setting={settings.hideSprites} />}
    </div>
  );
}

export function Inspector(props: {
  point: number | undefined;
  fields: readonly Field[];
  labelOf(point: number): string;
  coloring: Coloring;
  matches: readonly number[] | undefined;
  neighbors: Loaded<readonly Neighbor[] | undefined>;
}) {
  const { point, fields, labelOf, coloring, matches, neighbors } = props;
  const select = (next: number | undefined) => () => {
    settings.selected.value = next;
  };
  const row = (each: number, distance?: number) => (
    <button key={each} type="button" class="rb-item" onClick={select(each)}>
      <Swatch color={`rgb(${coloring.of(each).join()})`} />
      <span class="rb-name">{labelOf(each)}</span>
      {distance !== undefined && <span class="rb-number rb-muted">{formatValue(distance, 3)}</span>}
    </button>
  );
  const search = showing(settings.search.value, (next) => {
    settings.search.value = next;
    settings.selected.value = undefined;
  });
  return (
    <>
      <div class="rb-form">
        <FilterInput label="Search labels" setting={search} />
        {point === undefined ? (
          <p class="rb-muted">
            {matches ? `${formatInteger(matches.length)} found` : "Click a point to see its nearest neighbours."}
          </p>
        ) : (
          <>
            <div class="rb-row projector-chosen">
              <h2 class="rb-name">{labelOf(point)}</h2>
              <IconButton icon="close" label="Deselect" onClick={select(undefined)} />
            </div>
            {fields.length > 1 &&
              fields.map(({ name, values }) => (
                <p key={name} class="rb-field">
                  <span class="rb-muted rb-name">{name}</span>
                  <span class="rb-name" title={values[point]}>
                    {values[point]}
                  </span>
                </p>
              ))}
            <NumberSelect label="Nearest" options={counts(5, 10, 20, 50, 100, 1000)} setting={settings.neighborCount} />
            <div>
              <Choice
                label="Distance"
                options={{ cosine: "Cosine", euclidean: "Euclidean" }}
                setting={settings.metric}
              />
            </div>
          </>
        )}
      </div>
      {point === undefined ? (
        <VirtualRows role="group" aria-label="Matches" items={matches ?? []} rowHeight={ROW_HEIGHT}>
          {(each) => row(each)}
        </VirtualRows>
      ) : (
        <View of={neighbors}>
          {(found = []) => (
            <VirtualRows role="group" aria-label="Nearest neighbours" items={found} rowHeight={ROW_HEIGHT}>
              {([each, distance]) => row(each, distance)}
            </VirtualRows>
          )}
        </View>
      )}
    </>
  );
}
