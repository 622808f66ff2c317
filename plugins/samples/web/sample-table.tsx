// A table whose cells are whole texts.

import {
  formatCount,
  formatInteger,
  formatValue,
  Icon,
  labelsOf,
  runColors,
  Swatch,
  textSetting,
  useMemo,
  useState,
} from "runboard";
import { isNumber, type Joined, sortedBy } from "./joined";

const PAGE_ROWS = 100;
const LONG_TEXT = 30;

export const searched = textSetting("samples.search");
/** A column's name, after "-" to descend. */
const order = textSetting("samples.sort");

const nameOf = ({ title, run }: Joined["columns"][number]) => (run === undefined ? title : `${title} in ${run}`);

function Text({ text }: { text: string }) {
  const at = searched.value ? text.toLowerCase().indexOf(searched.value.toLowerCase()) : -1;
  if (at < 0)
    return <>{isNumber(text) && /\.\d{6}/.test(text) ? <span title={text}>{formatValue(Number(text))}</span> : text}</>;
  const end = at + searched.value.length;
  return (
    <>
      {text.slice(0, at)}
      <mark>{text.slice(at, end)}</mark>
      {text.slice(end)}
    </>
  );
}

export function SampleTable({ label, table, runs }: { label: string; table: Joined; runs: readonly string[] }) {
  const [count, setCount] = useState(PAGE_ROWS);
  const descending = order.value.startsWith("-");
  const sorted = table.columns.findIndex((column) => nameOf(column) === order.value.slice(descending ? 1 : 0));
  const rows = useMemo(() => {
    const words = searched.value.toLowerCase();
    const found = table.rows.filter(({ cells }) => cells.some((text) => text.toLowerCase().includes(words)));
    return order.value && sorted >= 0 ? sortedBy(found, sorted, descending) : found;
  }, [table, searched.value, order.value]);
  const isLong = useMemo(
    () => table.columns.map((_, index) => table.rows.some(({ cells }) => (cells[index] ?? "").length > LONG_TEXT)),
    [table],
  );
  const labels = labelsOf(runs);
  const runLabel = (run: string) => (
    <span class="rb-run rb-muted" title={run}>
      <Swatch color={runColors.value.get(run)} />
      <span class="rb-name">{labels[runs.indexOf(run)]}</span>
    </span>
  );
  const hasRunColumn = runs.length > 1 && table.rows[0]?.run !== undefined;
  return (
    <div class="samples-frame">
      <table aria-label={label}>
        <thead>
          <tr>
            {hasRunColumn && <th>Run</th>}
            {table.columns.map((column, index) => (
              <th
                key={nameOf(column)}
                data-is-long={isLong[index]}
                aria-sort={index === sorted ? (descending ? "descending" : "ascending") : undefined}
              >
                {column.run !== undefined && runLabel(column.run)}
                <button
                  type="button"
                  aria-label={nameOf(column)}
                  onClick={() => {
                    order.value = `${index === sorted && !descending ? "-" : ""}${nameOf(column)}`;
                  }}
                >
                  {column.title}
                  {index === sorted && <Icon name="chevron" />}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, count).map(({ run, cells }, index) => (
            <tr key={index}>
              {hasRunColumn && <td>{runLabel(run ?? "")}</td>}
              {cells.map((text, column) => (
                <td key={column}>
                  <div>
                    <Text text={text} />
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="rb-row rb-muted">
        {rows.length < table.rows.length && `${formatInteger(rows.length)} of `}
        {formatCount(table.rows.length, "row")}
        {rows.length > count && (
          <button type="button" class="rb-button" onClick={() => setCount(count + PAGE_ROWS)}>
            Show more
          </button>
        )}
      </p>
    </div>
  );
}
