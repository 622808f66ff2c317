// Finds each point's row among the lines of a metadata file. PyTorch writes a label's own line breaks as they are, so
// there may be more lines than points.

export type Row = readonly string[];

export interface Table {
  headings?: Row;
  rows: readonly Row[];
}

const HEADING = /^(labels?|names?|words?|tokens?|class(es)?|category|texts?|titles?|sentences?|metadata|id|index)$/i;

/** Joins each line for which `continues` holds to the text before it. */
function joined(lines: readonly string[], continues: (line: string, before: string) => boolean): string[] {
  const texts: string[] = [];
  for (const line of lines) {
    const before = texts.at(-1);
    if (before !== undefined && continues(line, before)) texts[texts.length - 1] = `${before}\n${line}`;
    else texts.push(line);
  }
  return texts;
}

/** As spreadsheets and pandas write it: a cell with a line break is in quotes. */
function quotedReading(lines: readonly string[]): string[] {
  const isOpen = (text: string) => /^"([^"]|"")*$/.test(text.slice(text.lastIndexOf("\t") + 1));
  const unquoted = (cell: string) => (/^".*\n.*"$/s.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);
  return joined(lines, (_, before) => isOpen(before)).map((text) => text.split("\t").map(unquoted).join("\t"));
}

/** Labels that end in line breaks, as lines read from a file do. */
function endingsReading(lines: readonly string[]): string[] {
  return joined(lines, (line) => line === "");
}

/** Labels that are only line breaks, as a vocabulary's are. They leave two or more blank lines in a row. */
function tokensReading(lines: readonly string[]): string[] {
  const texts: string[] = [];
  for (const [index, line] of lines.entries()) {
    const beginsToken = lines[index - 1] !== "" && lines[index + 1] === "";
    if (line === "" && !beginsToken && texts.length > 0) texts[texts.length - 1] += "\n";
    else texts.push(line);
  }
  return texts;
}

/** A row is whole once it has all its columns. A line with no tab belongs to the outer column with the longer texts. */
function columnsReading(lines: readonly string[], width: number): string[] {
  const widthOf = (text: string) => text.split("\t").length;
  const lead = (line: string) => line.indexOf("\t") - (line.length - line.lastIndexOf("\t") - 1);
  const whole = lines.slice(1).filter((line) => widthOf(line) === width);
  const isFirstLonger = whole.reduce((sum, line) => sum + lead(line), 0) > 0;
  return joined(lines, (line, before) => widthOf(before) < width || (!isFirstLonger && widthOf(line) === 1));
}

/** For a single column with one line too many, which may also come from a line break in any label. */
function beginsWithHeading([first = "", ...others]: readonly string[]): boolean {
  const areWords = others.every((label) => /^\S+$/.test(label));
  const areClasses = !others.includes(first) && 2 * new Set(others).size <= others.length;
  return HEADING.test(first) || areWords || areClasses;
}

/**
 * Nothing unless some reading gives a row for each point. By convention only several columns have headings, but where
 * the count shows that a file is the other way about, that wins.
 */
export function findRows(lines: readonly string[], points: number): Table | undefined {
  const width = lines[0]?.split("\t").length ?? 1;
  const split = (texts: readonly string[]) => texts.map((text) => (width > 1 ? text.split("\t") : [text]));
  const readings =
    width > 1
      ? [columnsReading(quotedReading(lines), width), lines]
      : [lines, quotedReading(lines), endingsReading(lines), tokensReading(lines)];
  const plain = readings.find((texts) => texts.length === points);
  const headed = readings.find((texts) => texts.length === points + 1 && (width > 1 || beginsWithHeading(texts)));
  const isHeaded = width > 1 ? plain !== readings[0] : plain !== lines && HEADING.test(lines[0] ?? "");
  if (headed && (isHeaded || !plain)) {
    const [headings = [], ...rows] = split(headed);
    return { headings, rows };
  }
  return plain && { rows: split(plain) };
}
