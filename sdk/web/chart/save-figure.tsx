import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../controls/icon";
import { Menu } from "../controls/menu";
import { reasonOf } from "../data/reason";
import { save } from "../save";
import type { Figure, FigureNames } from "./figure";

const NAMES = { title: "Title", xName: "X axis", yName: "Y axis" } as const;

/** A button for a card's `actions` that saves a chart as SVG or PNG. `children` are more rows for its menu. */
export function SaveFigure({ figure, children }: { figure: Figure; children?: ComponentChildren }) {
  const [edits, setEdits] = useState<Partial<FigureNames>>({});
  const [fault, setFault] = useState<string>();
  const edited = { ...figure, ...edits };
  const saveAs = (format: "svg" | "png") =>
    import("./figure").then(({ fileOf }) => fileOf(edited, format)).then((file) => save(file, edited.title, format));

  return (
    <Menu label="Save" look="rb-quiet" face={<Icon name="download" />}>
      {(close) => (
        <div class="rb-form">
          {(Object.keys(NAMES) as (keyof typeof NAMES)[]).map((key) => (
            <label key={key} class="rb-field">
              <span class="rb-muted">{NAMES[key]}</span>
              <input
                class="rb-input"
                value={edited[key]}
                onInput={({ currentTarget }) => setEdits({ ...edits, [key]: currentTarget.value })}
              />
            </label>
          ))}
          <div class="rb-field">
            <span class="rb-muted">Figure</span>
            {(["svg", "png"] as const).map((format) => (
              <button
                key={format}
                type="button"
                class="rb-button"
                onClick={() => saveAs(format).then(close, (error) => setFault(reasonOf(error)))}
              >
                {format.toUpperCase()}
              </button>
            ))}
          </div>
          {children}
          {fault && <p role="alert">{fault}</p>}
        </div>
      )}
    </Menu>
  );
}
