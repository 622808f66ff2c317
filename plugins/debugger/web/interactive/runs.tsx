// The program's calls of Session.run, one row for each set of feeds, fetches and targets.

import { batch, formatInteger } from "runboard";
import { pane, runKey } from "../settings";
import { type RunKey, type Session, shortDevice } from "../wire";

const spaced = (names: string) => names.replaceAll(",", ", ");

export function describeRun([, fetches, targets]: RunKey): string {
  return spaced([fetches, targets].filter(Boolean).join(",")) || "nothing";
}

export function Runs({ session }: { session: Session }) {
  const latest = JSON.stringify(session.run_key);
  return (
    <div class="debugger-runs">
      <table aria-label="Session runs">
        <thead>
          <tr>
            {["Feeds", "Fetches", "Targets", "Devices", "Runs", ""].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {session.runs.map(({ run_key, devices, count }) => {
            const key = JSON.stringify(run_key);
            const show = () =>
              batch(() => {
                runKey.value = key === latest ? "" : key;
                pane.value = "graph";
              });
            return (
              <tr key={key} aria-current={key === latest}>
                {run_key.map((names, column) => (
                  <td key={column}>{spaced(names) || "–"}</td>
                ))}
                <td>{devices.map(shortDevice).join(", ")}</td>
                <td>{formatInteger(count)}</td>
                <td>
                  <button type="button" class="debugger-link" onClick={show}>
                    Show its nodes
                  </button>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
