// What the legacy tools' pages are made of.

import { Chart, type Column, type ComponentChildren, formatValue, type Line, Table, theme, useMemo } from "runboard";
import { formatShare } from "../format";
import type { Cell, Sheet } from "./sheets";

const MAX_VISIBLE_ROWS = 16;
const WIDTH_OF_LETTER = 7;

const COLORS = {
  light: ["#2563eb", "#6b9bf5", "#ee7d11", "#e8a254", "#a23fdb", "#bf8af0", "#16a04a", "#5fbd7c", "#5b6778"],
  dark: ["#3c6fe0", "#a3c2ff", "#cf7414", "#ffc48a", "#9450d8", "#d8b4fe", "#22994b", "#98e6b2", "#aab4c3"],
};

/** They come in pairs of one hue. */
export const colorOf = (index: number) => COLORS[theme.value][index % COLORS.light.length] ?? "";

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="legacy-section" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

type Pairs = readonly (readonly [name: string, value: string])[];

/** Those without a value are left out. `large` is for a page's few leading figures. */
export function Facts({ of, large }: { of: Pairs; large?: boolean }) {
  const pairs = of.filter(([, value]) => value !== "");
  if (pairs.length === 0) return null;
  return (
    <dl class={large ? "legacy-figures" : "legacy-facts"}>
      {pairs.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A share of the whole, as a bar and a figure. */
export function PercentBar({ of }: { of: number }) {
  return (
    <span class="legacy-share">
      <span style={{ "--share": Math.min(Math.max(of || 0, 0), 1) }} />
      {formatShare(of)}
    </span>
  );
}

export function Rows<Row>(props: { label: string; rows: readonly Row[]; columns: readonly Column<Row>[] }) {
  const address = `profile.${props.label.toLowerCase().replace(/\W+/g, "_")}`;
  return <Table {...props} address={address} maxRows={MAX_VISIBLE_ROWS} />;
}

/** Whole numbers are counts and ids, so none of their digits may go. */
const textOfCell = (cell: Cell) =>
  typeof cell === "number" && !Number.isInteger(cell) ? formatValue(cell) : (cell ?? "–");

/** `shares` are the places of the columns that hold a fraction of 1. */
export function SheetView({ sheet, shares = [] }: { sheet: Sheet; shares?: readonly number[] }) {
  const { title, facts, rows } = sheet;
  const columns = useMemo(
    () =>
      sheet.columns.map((name, index): Column<Cell[]> => {
        const numeric = rows.every((row) => typeof row[index] !== "string");
        const isShare = numeric && shares.includes(index);
        return {
          title: sheet.columns.indexOf(name) === index ? name : `${name} (${index + 1})`,
          value: (row) => row[index],
          numeric,
          width: numeric || name === "#" ? Math.max(isShare ? 150 : 96, 40 + WIDTH_OF_LETTER * name.length) : undefined,
          cell: (row) => (isShare ? <PercentBar of={Number(row[index])} /> : textOfCell(row[index])),
        };
      }),
    [sheet],
  );
  if (facts.length + rows.length === 0) return null;
  return (
    <Section title={title}>
      {rows.length > 0 && <Rows label={title} rows={rows} columns={columns} />}
      <Facts of={facts} />
    </Section>
  );
}

export function Curves({ title, lines }: { title: string; lines: readonly Line[] }) {
  return (
    <Section title={title}>
      <Legend of={lines} />
      <div class="legacy-chart">
        <Chart label={title} lines={lines} xKind="integer" xName="Step" />
      </div>
    </Section>
  );
}

export function Legend({ of }: { of: readonly { label: string; color: string }[] }) {
  return (
    <ul class="legacy-legend">
      {of.map(({ label, color }) => (
        <li key={label}>
          <span class="rb-swatch" style={{ color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
