// The tensors that have held a NaN or an infinity, in the order in which they first did.

import { detail, formatCount, formatInteger, formatTime, Swatch, TailName, useLive, View } from "runboard";
import { program } from "../settings";
import { ask, nameOf, shortDevice } from "../wire";
import { type Alert, keyOf } from "./wire";

function Counts({ alert }: { alert: Alert }) {
  const counts = [
    ["nan", "NaN", alert.nan_event_count],
    ["negativeInfinity", "-∞", alert.neg_inf_event_count],
    ["positiveInfinity", "+∞", alert.pos_inf_event_count],
  ] as const;
  return counts.map(
    ([kind, name, count]) =>
      count > 0 && (
        <span key={kind} title={`${name} in ${formatCount(count, "pill")}`}>
          <Swatch color={detail.pillColor(kind)} /> {name} × {formatInteger(count)}{" "}
        </span>
      ),
  );
}

export function Alerts({ revision, selected, pick }: { revision: string; selected: string; pick(alert: Alert): void }) {
  const question = { program: program.value || undefined };
  const loaded = useLive(
    (signal) => ask<{ alerts: Alert[]; is_full: boolean }>("pill_alerts", question, signal),
    question,
    revision,
  );
  return (
    <section class="debugger-alerts" aria-label="Alerts">
      <h2>
        Alerts <span class="rb-muted">in the order they first fired</span>
      </h2>
      <View of={loaded}>
        {({ alerts, is_full }) => (
          <>
            {alerts.length === 0 && <p class="debugger-hint">No tensor has held a NaN or an infinity.</p>}
            <ol>
              {alerts.map((alert) => (
                <li key={keyOf(alert)}>
                  <button type="button" data-selected={keyOf(alert) === selected} onClick={() => pick(alert)}>
                    <TailName name={nameOf(alert)} />
                    <small title={`${formatTime(alert.first_timestamp / 1e6)} on ${shortDevice(alert.device_name)}`}>
                      <span>
                        {alert.first_step === null
                          ? formatTime(alert.first_timestamp / 1e6)
                          : `Step ${formatInteger(alert.first_step)}`}{" "}
                      </span>
                      <Counts alert={alert} />
                    </small>
                  </button>
                </li>
              ))}
            </ol>
            {is_full && <p class="debugger-hint">Only the first {alerts.length} tensors to fire are tracked.</p>}
          </>
        )}
      </View>
    </section>
  );
}
