// The tree of a run's tensors, where breakpoints and watches are set.

import {
  compilePattern,
  Empty,
  FilterInput,
  formatInteger,
  Icon,
  useLayoutEffect,
  useLive,
  useMemo,
  View,
  VirtualRows,
} from "runboard";
import * as settings from "../settings";
import { ask, type Gate, nameOf, type Session } from "../wire";
import { setGates } from "./commands";
import { type Branch, buildTree, counterOf, type Gateable, rowsOf, scopesOf, type Tree } from "./tree";

const ROW_HEIGHT = 24;
const INDENT = 12;
const VERBS = { break: "Break on", watch: "Watch" };

/** Makes the two boxes of any branch. */
function useBoxes(tree: Tree, gates: readonly Gate[]) {
  const counters = useMemo(() => {
    const states = new Map(gates.map((gate) => [nameOf(gate), gate.state]));
    const count = (state: Gate["state"]) =>
      counterOf(tree, ([node, , slot]) => states.get(`${node}:${slot}`) === state);
    return { states, break: count("break"), watch: count("watch") };
  }, [tree, gates]);

  return (branch: Branch) =>
    (["break", "watch"] as const).map((state) => {
      const count = counters[state](branch);
      const label = `${VERBS[state]} ${branch.id || "all"}`;
      // A box that is partly ticked clears its own kind, which is the way out of a thousand breakpoints.
      const toggle = () => {
        const inside = tree.tensors.slice(branch.from, branch.to);
        const changed =
          count > 0 ? inside.filter(([node, , slot]) => counters.states.get(`${node}:${slot}`) === state) : inside;
        void setGates(
          count > 0 ? "disable" : state,
          changed.map(([node, , slot, debugOp]) => [node, slot, debugOp]),
        );
      };
      return (
        <input
          key={state}
          type="checkbox"
          class={`debugger-${state}`}
          aria-label={label}
          title={label}
          checked={count > 0 && count === branch.to - branch.from}
          indeterminate={count > 0 && count < branch.to - branch.from}
          onClick={(event) => {
            // The box shows the server's state, not the click.
            event.preventDefault();
            toggle();
          }}
        />
      );
    });
}

function Rows({ gateable, session }: { gateable: readonly Gateable[]; session: Session }) {
  const { filter, node, scopes } = settings;
  const tree = useMemo(() => {
    const { matches } = compilePattern(filter.value);
    return buildTree(gateable.filter(([name, op]) => matches(name) || matches(op)));
  }, [gateable, filter.value]);
  const isOpen = (scope: string) => filter.value !== "" || scopes.value.has(scope);
  const rows = useMemo(() => rowsOf(tree.root, isOpen), [tree, scopes.value]);
  const boxesOf = useBoxes(tree, session.gates);

  useLayoutEffect(() => {
    const closed = scopesOf(node.value).filter((scope) => !scopes.value.has(scope));
    if (closed.length > 0) scopes.value = new Set([...scopes.value, ...closed]);
  }, [node.value]);

  const stoppedAt = session.stop && session.stop.kind !== "run" ? nameOf(session.stop) : "";
  const selectedRow = useMemo(() => rows.findIndex((row) => row.tensor?.[0] === node.value), [rows, node.value]);
  if (rows.length === 0)
    return <Empty title={filter.value ? "No node matches" : "This run has no tensors to stop at"} />;

  const renderRow = (row: Branch) => {
    const { id, tensor } = row;
    const holdsStop = tensor ? id === stoppedAt : !isOpen(id) && stoppedAt.startsWith(id);
    return (
      <div key={id} class="debugger-row" data-selected={tensor?.[0] === node.value} aria-current={holdsStop}>
        <button
          type="button"
          title={id}
          aria-expanded={tensor ? undefined : isOpen(id)}
          style={{ paddingLeft: `${row.depth * INDENT + (tensor ? 20 : 0)}px` }}
          onClick={() =>
            tensor ? settings.select({ node_name: tensor[0], output_slot: tensor[2] }) : scopes.toggle(id)
          }
        >
          {!tensor && <Icon name="chevron" />}
          <span class="rb-name">{row.label}</span>
          <span class="rb-name rb-muted">
            {tensor ? tensor[1] !== row.label && tensor[1] : formatInteger(row.to - row.from)}
          </span>
        </button>
        {boxesOf(row)}
      </div>
    );
  };

  return (
    <>
      <div class="debugger-row debugger-heading">
        <span />
        <span title="The program waits at this tensor">Break</span>
        <span title="The tensor is sent, and later ops go on">Watch</span>
      </div>
      <div class="debugger-row debugger-all">
        <span>
          {filter.value ? "All that match" : "All"} <span class="rb-muted">{formatInteger(tree.tensors.length)}</span>
        </span>
        {boxesOf(tree.root)}
      </div>
      <VirtualRows items={rows} rowHeight={ROW_HEIGHT} reveal={selectedRow < 0 ? undefined : selectedRow}>
        {renderRow}
      </VirtualRows>
    </>
  );
}

const NONE: readonly Gateable[] = [];

export function NodeTree({ session, runKey, device }: { session: Session; runKey: string; device: string }) {
  const question = { mode: "retrieve_all", run_key: runKey };
  const loaded = useLive(
    (signal) => ask<{ gated_grpc_tensors: Record<string, Gateable[]> }>("gated_grpc", question, signal),
    question,
    session.graph_version,
  );
  return (
    <section class="debugger-tree" aria-label="Nodes">
      <FilterInput label="Filter names and ops" setting={settings.filter} />
      <View of={loaded}>
        {(answer) => <Rows gateable={answer.gated_grpc_tensors[device] ?? NONE} session={session} />}
      </View>
    </section>
  );
}
