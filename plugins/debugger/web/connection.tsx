// Says how to connect a program, whether one is connected, and what went wrong with it.

import { Empty, formatCount, formatTime, HowToLog } from "runboard";
import { DUMP_LINES, FLAG_LINES, interactiveLines, pillLines } from "./snippets";
import type { Status } from "./wire";

export function NotEnabled() {
  return (
    <Empty title="The debugger is not enabled">
      <p>It needs a port for TensorFlow programs to connect to. Start runboard again with one of these two flags.</p>
      <HowToLog examples={FLAG_LINES} />
    </Empty>
  );
}

function stateOf({ open_streams, total_streams, last_peer }: Status): string {
  if (total_streams === 0) return "No program has connected";
  if (open_streams === 0) return `No run is under way. Last heard from ${last_peer}`;
  return `${formatCount(open_streams, "run")} under way, from ${last_peer}`;
}

/** The address and the state of the connection, on one line. */
export function Connection({ status }: { status: Status }) {
  return (
    <p class="debugger-connection" data-connected={status.open_streams > 0}>
      <span class="rb-name">
        Listening on <code>{status.address}</code> · {stateOf(status)}
      </span>
    </p>
  );
}

/** The latest failure of a stream. It opens to the earlier ones. */
export function StreamErrors({ errors }: Pick<Status, "errors">) {
  const [latest, ...earlier] = errors
    .map(({ time, peer, message }) => `${formatTime(time)} · ${peer} · ${message}`)
    .reverse();
  if (!latest) return null;
  return (
    <div class="debugger-warning" role="alert">
      <p>{latest}</p>
      {earlier.length > 0 && (
        <details>
          <summary>{formatCount(earlier.length, "earlier error")}</summary>
          {earlier.map((text, index) => (
            <p key={index}>{text}</p>
          ))}
        </details>
      )}
    </div>
  );
}

export function Waiting({ status }: { status: Status }) {
  const lines = status.mode === "pills" ? pillLines : interactiveLines;
  return (
    <div class="debugger-waiting">
      <Empty title={status.mode === "pills" ? "Waiting for health pills" : "Waiting for a program"}>
        <Connection status={status} />
        {status.is_local_only && (
          <p>
            Only this machine can connect. For a program elsewhere, use an SSH tunnel or start with{" "}
            <code>--bind_all</code>.
          </p>
        )}
        <HowToLog examples={lines(status.address ?? "")} />
        <p class="debugger-aside">
          TensorFlow's Windows builds cannot send to <code>grpc://</code>, so they never show up here. Run the program
          in WSL, or have it write a dump into the log directory and open the Debugger V2 tab.
        </p>
        <HowToLog examples={DUMP_LINES} />
      </Empty>
    </div>
  );
}
