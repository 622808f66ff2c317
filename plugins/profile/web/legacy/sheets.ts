// Turns any JSON into named facts and tables, so that none is ever shown raw.

import { type Fields, fieldsOf, isObject, labelOf, listOf, objectsIn, textOf, withoutMarkup } from "./json";

export type Cell = string | number | undefined;

export interface Sheet {
  title: string;
  facts: [name: string, value: string][];
  columns: string[];
  rows: Cell[][];
}

const MAX_DEPTH = 64;
const MAX_COLUMNS = 64;
const TOO_DEEP = "(nested too deeply to show)";

/** Protobuf's JSON quotes 64-bit integers. Those that a number holds exactly become one. */
function cellOf(value: unknown): Cell {
  const text = textOf(value);
  return typeof value === "number" || /^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(value) : text || undefined;
}

const below = (path: string, key: string) => (path ? `${path} › ${labelOf(key)}` : labelOf(key));
const isPlain = (value: unknown) => !(value instanceof Object);

/** Google Charts' table: `cols`, `rows` of cells `c` with a value `v`, and properties `p`. */
function isDataTable(value: unknown): value is Fields {
  return isObject(value) && (Array.isArray(value.cols) || objectsIn(value.rows).some((row) => Array.isArray(row.c)));
}

export function sheetOfDataTable(table: unknown, title: string): Sheet {
  const { cols, rows, p } = fieldsOf(table);
  const heads = objectsIn(cols);
  const cells = objectsIn(rows).map((row) => listOf(row.c).map((cell) => cellOf(fieldsOf(cell).v ?? fieldsOf(cell).f)));
  const width = cells.reduce((most, row) => Math.max(most, row.length), heads.length);
  // A tooltip only retells its row.
  const places = [...Array(width).keys()].filter((place) => fieldsOf(heads[place]?.p).role !== "tooltip");
  const nameAt = (place: number) => {
    const { id, label = id } = heads[place] ?? {};
    return (label && label !== id ? textOf(label) : labelOf(textOf(id))) || `Column ${place + 1}`;
  };
  return {
    title,
    facts: Object.entries(fieldsOf(p)).map(([key, value]) => [labelOf(key), withoutMarkup(textOf(value))]),
    columns: places.map(nameAt),
    rows: cells.map((row) => places.map((place) => row[place])),
  };
}

type Entry = Map<string, Cell>;

/** Objects become columns, and each list of objects a table of its own, whose rows say where they lie. */
class Flattener {
  readonly dataTables: Sheet[] = [];
  readonly lists = new Map<string, Entry[]>();

  /** `place` numbers the enclosing rows, as in "2.1". */
  fill(entry: Entry, value: unknown, at: { list: string; column: string; place: string; depth: number }): void {
    const { list, column, place, depth } = at;
    const title = [list, column].filter(Boolean).join(" › ");
    if (isPlain(value)) entry.set(column || "Value", cellOf(value));
    else if (depth > MAX_DEPTH) entry.set(column || "Value", TOO_DEEP);
    else if (isDataTable(value)) this.dataTables.push(sheetOfDataTable(value, `${title || "Table"} ${place}`.trim()));
    else if (isObject(value)) {
      for (const [key, inner] of Object.entries(value)) {
        this.fill(entry, inner, { list, column: below(column, key), place, depth: depth + 1 });
      }
    } else if (listOf(value).every(isPlain)) entry.set(column || "Value", listOf(value).join(", ") || undefined);
    else this.#addRows(listOf(value), title, place, depth);
  }

  #addRows(items: readonly unknown[], list: string, parent: string, depth: number): void {
    const entries = this.lists.get(list) ?? [];
    this.lists.set(list, entries);
    items.forEach((item, index) => {
      const place = parent ? `${parent}.${index + 1}` : `${index + 1}`;
      const entry: Entry = new Map([["#", place]]);
      this.fill(entry, item, { list, column: "", place, depth: depth + 1 });
      if (entry.size > 1) entries.push(entry);
    });
  }
}

function sheetOfEntries(title: string, entries: readonly Entry[]): Sheet {
  const columns = [...new Set(entries.flatMap((entry) => [...entry.keys()]))];
  if (columns.length <= MAX_COLUMNS) {
    return { title, facts: [], columns, rows: entries.map((entry) => columns.map((column) => entry.get(column))) };
  }
  const rows = entries.flatMap((entry) => [...entry].slice(1).map(([name, value]) => [entry.get("#"), name, value]));
  return { title, facts: [], columns: ["#", "Name", "Value"], rows };
}

export function sheetsOf(json: unknown): Sheet[] {
  const flattener = new Flattener();
  const top: Entry = new Map();
  flattener.fill(top, json, { list: "", column: "", place: "", depth: 0 });
  const values = [...top].filter(([, value]) => value !== undefined);
  return [
    { title: "Values", facts: [], columns: ["Name", "Value"], rows: values },
    ...flattener.dataTables,
    ...[...flattener.lists].map(([title, entries]) => sheetOfEntries(title || "Rows", entries)),
  ].filter(({ facts, rows }) => facts.length + rows.length > 0);
}
