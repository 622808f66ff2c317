// The op profile: a tree of a TPU's ops, with the share of the time that each took and how well it used the chip.

import { Choice, setSetting, showing, textSetting } from "runboard";
import { formatShare } from "../format";
import { type Fields, fieldsOf, isObject, labelOf, numberOf, objectsIn, textOf } from "./json";
import { Facts, PercentBar, Section } from "./parts";

const grouping = textSetting("profile.op_grouping");
const opened = setSetting("profile.op_open");

const metric = (node: Fields, name: string) => numberOf(fieldsOf(node.metrics)[name]);
/** `flops` is a share of what the chip could do in the whole profile. */
const utilisation = (node: Fields) => metric(node, "flops") / metric(node, "time");

const groupingsOf = (json: unknown) =>
  Object.entries(fieldsOf(json)).flatMap(([key, root]) => (/^by[A-Z]/.test(key) && isObject(root) ? [key] : []));

export const isOpProfile = (json: unknown) => groupingsOf(json).length > 0;

function layoutOf(xla: Fields): string {
  const dimensions = objectsIn(fieldsOf(xla.layout).dimensions).map(({ size, alignment, semantics }) => {
    const padded = Math.ceil(numberOf(size) / numberOf(alignment)) * numberOf(alignment);
    return `${textOf(semantics)} ${numberOf(size)}${padded > numberOf(size) ? ` (padded to ${padded})` : ""}`.trim();
  });
  return dimensions.join(" × ");
}

/** `path` is the place of each node on the way here, in the file's order. */
function Children({ of, path }: { of: Fields; path: string }) {
  const children = objectsIn(of.children).map((node, index) => ({ node, path: `${path}.${index}` }));
  children.sort((a, b) => metric(b.node, "time") - metric(a.node, "time"));
  return (
    <>
      {children.map((child) => (
        <Node key={child.path} {...child} />
      ))}
    </>
  );
}

function Node({ node, path }: { node: Fields; path: string }) {
  const xla = fieldsOf(node.xla);
  const isOpen = opened.value.has(path);
  const bandwidth = metric(node, "memoryBandwidth");
  return (
    <div class="legacy-node">
      <button
        type="button"
        class="legacy-op"
        aria-expanded={isOpen}
        disabled={!isObject(node.xla) && objectsIn(node.children).length === 0}
        onClick={() => opened.toggle(path)}
      >
        <span class="rb-name">
          {textOf(node.name)} <span class="rb-muted">{textOf(xla.provenance)}</span>
        </span>
        <PercentBar of={metric(node, "time")} />
        <PercentBar of={utilisation(node)} />
        <PercentBar of={bandwidth || Number.NaN} />
      </button>
      {isOpen && (
        <>
          <Facts
            of={[
              ["Category", textOf(xla.category)],
              ["From", textOf(xla.provenance)],
              ["Expression", textOf(xla.expression)],
              ["Layout", layoutOf(xla)],
            ]}
          />
          <Children of={node} path={path} />
        </>
      )}
    </div>
  );
}

export function OpProfile({ json }: { json: unknown }) {
  const keys = groupingsOf(json);
  const key = keys.includes(grouping.value) ? grouping.value : (keys[0] ?? "");
  const root = fieldsOf(fieldsOf(json)[key]);
  const chosen = showing(key, (next) => {
    grouping.value = next;
  });
  return (
    <>
      <Facts
        large
        of={[
          ["FLOPS in use", formatShare(utilisation(root))],
          ["Device", textOf(fieldsOf(json).deviceType)],
        ]}
      />
      <Section title="Ops">
        <Choice
          label="Grouping"
          options={Object.fromEntries(keys.map((one) => [one, labelOf(one)]))}
          setting={chosen}
        />
        {objectsIn(root.children).length === 0 ? (
          <p class="rb-muted">No ops were recorded.</p>
        ) : (
          <div>
            <div class="legacy-op legacy-heading">
              <span>Name</span>
              <span>Time</span>
              <span>FLOPS in use</span>
              <span>Memory bandwidth in use</span>
            </div>
            <Children of={root} path={key} />
          </div>
        )}
      </Section>
    </>
  );
}
