// The interactive debugger: controls above, the tree on the left, a pane and the table of tensors on the right.

import {
  Choice,
  detail,
  Empty,
  Failed,
  GraphViewer,
  type Health,
  useLayoutEffect,
  useLive,
  useMemo,
  useRef,
} from "runboard";
import { Cards } from "../cards/cards";
import { Connection, StreamErrors, Waiting } from "../connection";
import { Picker } from "../fields";
import * as settings from "../settings";
import { askExactly, countsOf, ROUTE, type Session, type Status, type Stop, shortDevice, type Tensor } from "../wire";
import { commandFailure } from "./commands";
import { Controls, Position } from "./controls";
import { NodeTree } from "./node-tree";
import { describeRun, Runs } from "./runs";
import { Source } from "./source";
import { TensorTable } from "./tensor-table";
import "./interactive.css";

const PANES = { graph: "Graph", values: "Values", source: "Source", runs: "Runs" };
const NO_TENSORS: readonly Tensor[] = [];

/** Selects each tensor that the program stops at. A selection that the address came with is left alone. */
function useFollowing(stop: Stop | null): void {
  const followed = useRef(settings.node.value ? stop?.pos : undefined);
  useLayoutEffect(() => {
    if (!stop || stop.kind === "run" || stop.pos === followed.current) return;
    followed.current = stop.pos;
    settings.runKey.value = "";
    settings.select(stop);
  }, [stop?.pos]);
}

/** The run and the device on show. Where the address names none that exists, the program's latest stands in. */
function shownIn({ runs, stop, run_key }: Session) {
  const find = (key: string) => runs.find((run) => JSON.stringify(run.run_key) === key);
  const chosen = find(settings.runKey.value);
  const run = chosen ?? find(JSON.stringify(stop?.run_key ?? run_key));
  const devices = run?.devices ?? [];
  const device = devices.find((name) => name === settings.device.value) ?? devices[0] ?? "";
  return { chosen, runKey: JSON.stringify(run?.run_key ?? ["", "", ""]), devices, device };
}

function Graph(props: { session: Session; runKey: string; device: string; tensors: readonly Tensor[] }) {
  const { session, runKey, device, tensors } = props;
  const { stop } = session;
  const health = useMemo(() => {
    const byNode = new Map<string, Health>();
    for (const { node_name, device_name, pill } of tensors) {
      if (!pill || device_name !== device) continue;
      const other = byNode.get(node_name);
      byNode.set(node_name, other ? detail.sumOfCounts(countsOf(pill), other) : countsOf(pill));
    }
    return byNode;
  }, [tensors, device]);
  if (!device) {
    return (
      <Empty title="The program has sent no graph for this run">
        <p>It sends each graph once. If runboard was started after that, start the program again.</p>
      </Empty>
    );
  }
  const isHere = stop && stop.kind !== "run" && stop.device_name === device && JSON.stringify(stop.run_key) === runKey;
  const selected = {
    get value() {
      return settings.node.value;
    },
    set value(node_name) {
      settings.select({ node_name });
    },
  };
  return (
    <GraphViewer
      key={runKey + device}
      source={{ route: `${ROUTE}/view`, query: { run_key: runKey, device_name: device } }}
      revision={session.graph_version}
      current={isHere ? stop.node_name : undefined}
      {...{ ...settings.graph, selected, health }}
    />
  );
}

function Workbench({ status, session }: { status: Status; session: Session }) {
  const { node, slot, pane } = settings;
  useFollowing(session.stop);
  const { chosen, runKey, devices, device } = shownIn(session);
  const loaded = useLive(
    (signal) => askExactly<{ tensors: Tensor[] }>("tensors", {}, signal),
    "tensors",
    session.tensor_version,
  );
  const tensors = loaded.state === "ready" ? loaded.value.tensors : NO_TENSORS;
  const outputs = tensors.filter((tensor) => tensor.node_name === node.value);
  const selected =
    outputs.find((tensor) => tensor.output_slot === Number(slot.value)) ?? (slot.value ? undefined : outputs[0]);
  const showValue = () => {
    if (pane.value === "runs") pane.value = "values";
  };

  return (
    <>
      <Controls session={session} selected={selected}>
        <Connection status={status} />
      </Controls>
      {commandFailure.value && (
        <p class="debugger-warning" role="alert">
          {commandFailure.value}
        </p>
      )}
      <Position {...{ status, session, tensors }} />
      <div class="debugger-workbench">
        <NodeTree {...{ session, runKey, device }} />
        <div class="debugger-pane">
          <div class="debugger-bar">
            <Choice label="Pane" options={PANES} setting={pane} />
            {devices.length > 1 && (
              <Picker
                label="Device"
                value={device}
                options={devices}
                nameOf={shortDevice}
                pick={(device_name) => settings.select({ node_name: "", device_name })}
              />
            )}
            {chosen && (
              <>
                <span class="rb-name rb-muted">Showing the run of {describeRun(chosen.run_key)}</span>
                <button
                  type="button"
                  class="rb-button"
                  onClick={() => {
                    settings.runKey.value = "";
                  }}
                >
                  Follow the program
                </button>
              </>
            )}
            <output class="debugger-outcome rb-name" title={session.outcome?.text}>
              {session.outcome?.text}
            </output>
          </div>
          {pane.value === "graph" && <Graph {...{ session, runKey, device, tensors }} />}
          {pane.value === "values" && <Cards tensors={tensors} selected={selected} />}
          {pane.value === "source" && <Source revision={session.source_version} />}
          {pane.value === "runs" && <Runs session={session} />}
        </div>
        {loaded.state === "failed" ? (
          <Failed reason={loaded.reason} retry={loaded.retry} />
        ) : (
          <TensorTable tensors={tensors} selected={selected} pos={session.stop?.pos} onSelect={showValue} />
        )}
      </div>
    </>
  );
}

export function Interactive(props: { status: Status; session: Session }) {
  return (
    <>
      <StreamErrors errors={props.status.errors} />
      {props.session.message_count === 0 ? <Waiting status={props.status} /> : <Workbench {...props} />}
    </>
  );
}
