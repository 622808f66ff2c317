// What the panel beside the drawing shows: the graph as a whole, a search's matches, or one node.

import type { ComponentChildren } from "preact";
import { formatBytes, formatCount, formatInteger } from "../format";
import { formatMicros } from "./captions";
import type { Paint } from "./paint";
import type { Details, Found, Neighbor, Summary } from "./wire";

type Reveal = (id: string) => void;

const KEYS = {
  "Double-click, Enter": "open or close",
  Backspace: "close the group around",
  Arrows: "select a neighbour",
  "Drag, Shift+arrows": "pan",
  "Wheel, + and −": "zoom",
  F: "fit",
  "/": "search",
};

const KINDS = {
  op: "Op",
  call: "Call",
  scope: "Group",
  fold: "Identical blocks",
  range: "Part",
  constants: "Constants",
};

function Section({ title, count, children }: { title: string; count?: number; children: ComponentChildren }) {
  if (count === 0) return null;
  return (
    <section aria-label={title}>
      <h3>
        {title} {count !== undefined && <span class="rb-muted">{formatInteger(count)}</span>}
      </h3>
      {children}
    </section>
  );
}

/** Rows without a value are left out. */
function Facts({ rows }: { rows: readonly (readonly [string, string])[] }) {
  return (
    <dl>
      {rows.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Links(props: { links: { id: string; name: string; note: string }[]; count: number; reveal: Reveal }) {
  const { links, count, reveal } = props;
  return (
    <ul>
      {links.map(({ id, name, note }, index) => (
        <li key={index}>
          <button type="button" class="rb-graph-link" title={name} onClick={() => reveal(id)}>
            <span class="rb-name">
              <bdi>{name}</bdi>
            </span>
            <span class="rb-muted">{note}</span>
          </button>
        </li>
      ))}
      {count > links.length && <li class="rb-muted">and {formatInteger(count - links.length)} more</li>}
    </ul>
  );
}

export function Matches({ found, reveal }: { found: Found; reveal: Reveal }) {
  if (found.count === 0) return <p class="rb-muted">No name or op matches.</p>;
  const links = (found.matches ?? []).map(({ id, name, op }) => ({ id, name, note: op }));
  return (
    <div class="rb-graph-matches">
      <Section title="Matches" count={found.count}>
        <Links links={links} count={found.count} reveal={reveal} />
      </Section>
    </div>
  );
}

/** `children` go under the node's name. */
export function NodeDetails(props: { details: Details; reveal: Reveal; children: ComponentChildren }) {
  const { details, reveal, children } = props;
  const linksTo = (neighbors: Neighbor[]) =>
    neighbors.map(({ id, name, shape, control }) => ({ id, name, note: control ? "control" : shape }));
  return (
    <>
      <h2>{details.name.split(/(?<=\/)/).flatMap((part, index) => [part, <wbr key={index} />])}</h2>
      <Facts
        rows={[
          ["Op", details.op],
          [KINDS[details.kind], details.kind === "op" ? "" : formatCount(details.size, "op")],
          ["Shape", details.shapes.some(Boolean) ? details.shapes.map((shape) => shape || "?").join("\n") : ""],
          ["Device", details.device],
          ["Time", details.micros ? formatMicros(details.micros) : ""],
          ["Memory", details.bytes ? formatBytes(details.bytes) : ""],
        ]}
      />
      {children}
      <Section title="Inputs" count={details.input_count}>
        <Links links={linksTo(details.inputs)} count={details.input_count} reveal={reveal} />
      </Section>
      <Section title="Outputs" count={details.output_count}>
        <Links links={linksTo(details.outputs)} count={details.output_count} reveal={reveal} />
      </Section>
      <Section title="Attributes" count={details.attributes.length}>
        <Facts rows={details.attributes.map(({ name, value }) => [name, value || '""'])} />
      </Section>
    </>
  );
}

export function Overview({ summary }: { summary: Summary }) {
  return (
    <>
      <h2>{formatCount(summary.node_count, "node")}</h2>
      {summary.notes.map((note) => (
        <p key={note} class="rb-graph-note" role="note">
          {note}
        </p>
      ))}
      <Section title="Getting around">
        <Facts rows={Object.entries(KEYS)} />
      </Section>
    </>
  );
}

export function Legend({ paint }: { paint: Paint }) {
  return (
    <Section title="Colours">
      <ul>
        {paint.legend.map(({ label, tint }, index) => (
          <li key={index} class="rb-graph-key">
            <span style={{ background: tint.fill, borderColor: tint.stroke }} />
            <span>{label}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
