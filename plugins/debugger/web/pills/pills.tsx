// Health-pill mode: alerts on the left; one tensor in detail, and every tensor's strip, on the right.

import {
  batch,
  detail,
  Empty,
  FilterInput,
  formatInteger,
  type Loaded,
  TailName,
  useLive,
  View,
  VirtualRows,
} from "runboard";
import { Connection, StreamErrors, Waiting } from "../connection";
import { Picker } from "../fields";
import { PillStrip } from "../pill-strip";
import * as settings from "../settings";
import { ask, nameOf, type Status, type TensorName } from "../wire";
import { Alerts } from "./alerts";
import { Detail } from "./detail";
import { fetchHistory, keyOf, type Listing, type PillTensor } from "./wire";
import "./pills.css";

const ROW_HEIGHT = 26;
const ROW_BINS = 120;
/** The filter reaches the rest. */
const MAX_TENSORS = 1000;

function pick(tensor: TensorName): void {
  batch(() => {
    settings.select(tensor);
    settings.step.value = "";
  });
}

const chosenPills = () => ({ run: settings.pillRun.value || undefined, program: settings.program.value || undefined });

function ProgramPicker({ listing: { program, program_count: count } }: { listing: Listing }) {
  const options = Array.from({ length: count }, (_, index) => String(count - index));
  return (
    <Picker
      label="Start of the program"
      value={String(program)}
      options={options}
      nameOf={(number) => `Start ${number} of ${count}`}
      pick={(number) => {
        settings.program.value = number === options[0] ? "" : number;
      }}
    />
  );
}

/** Lists the tensors whose names match a pattern. */
function useListing(pattern: string, revision: unknown): Loaded<Listing> {
  const question = { ...chosenPills(), pattern: pattern || undefined, limit: MAX_TENSORS };
  return useLive((signal) => ask<Listing>("pill_tensors", question, signal), question, revision);
}

function Row(props: { run: string; tensor: PillTensor; first: number; last: number; isSelected: boolean }) {
  const { run, tensor, first, last, isSelected } = props;
  const history = useLive((signal) => fetchHistory(run, tensor, { buckets: ROW_BINS }, signal), run, tensor.count);
  return (
    <button type="button" class="debugger-pill-row" data-selected={isSelected} onClick={() => pick(tensor)}>
      <TailName name={nameOf(tensor)} />
      <span>{tensor.first_bad_step === null ? "" : formatInteger(tensor.first_bad_step)}</span>
      {history.state === "failed" && <span class="rb-name">{history.reason}</span>}
      {history.state === "ready" && (
        <PillStrip moments={history.value.moments} until={tensor.last_step} first={first} last={last} unit="Step" />
      )}
    </button>
  );
}

function Strips({ listing: { run, count, tensors }, selected }: { listing: Listing; selected: string }) {
  if (tensors.length === 0) return <Empty title="No tensor matches" />;
  const first = Math.min(...tensors.map((tensor) => tensor.first_step));
  const last = Math.max(...tensors.map((tensor) => tensor.last_step));
  return (
    <>
      <div class="debugger-pill-row debugger-heading">
        <span>
          {count > tensors.length && `The first ${formatInteger(tensors.length)} of `}
          {formatInteger(count)} {count === 1 ? "tensor" : "tensors"}
        </span>
        <span>First NaN or ∞</span>
        <span class="debugger-ends">
          <span>Step {formatInteger(first)}</span>
          <span>{formatInteger(last)}</span>
        </span>
      </div>
      <VirtualRows items={tensors} rowHeight={ROW_HEIGHT}>
        {(tensor) => (
          <Row key={keyOf(tensor)} {...{ run, tensor, first, last }} isSelected={keyOf(tensor) === selected} />
        )}
      </VirtualRows>
    </>
  );
}

const literally = (name: string) => `^${name.replace(/[^\w/]/g, (sign) => (sign < "\x7f" ? `\\${sign}` : sign))}$`;

/** The tensor that the address names, which the filter may hide, or else the first that is listed. */
function useSelected(listing: Listing | undefined, revision: unknown): PillTensor | undefined {
  const { node, slot, device } = settings;
  const question = node.value !== "" && { ...chosenPills(), pattern: literally(node.value) };
  const named = useLive(
    async (signal) => question && ask<Listing>("pill_tensors", question, signal),
    question,
    revision,
  );
  if (!question) return listing?.tensors[0];
  const outputs = named.state === "ready" && named.value ? named.value.tensors : [];
  const ofSlot = outputs.filter((tensor) => tensor.output_slot === Number(slot.value));
  return ofSlot.find((tensor) => tensor.device_name === device.value) ?? ofSlot[0];
}

function Overview({ status, progress }: { status: Status; progress: NonNullable<Status["pills"]> }) {
  const loaded = useListing(settings.filter.value, status.version);
  const listing = loaded.state === "ready" ? loaded.value : undefined;
  const tensor = useSelected(listing, status.version);
  const selected = tensor ? keyOf(tensor) : "";
  const isEmpty = listing?.count === 0 && listing.runs.length <= 1 && !settings.filter.value;
  if (isEmpty && progress.count === 0) return <Waiting status={status} />;

  return (
    <div class="debugger-pills">
      <Alerts revision={`${progress.alert_version} ${listing?.program_count}`} selected={selected} pick={pick} />
      {listing && tensor ? (
        <Detail key={listing.program} run={listing.run} tensor={tensor} />
      ) : (
        <p class="rb-state">
          {settings.node.value && listing && `No pills of ${settings.node.value} are kept in this run.`}
        </p>
      )}
      <section class="debugger-strips" aria-label="Tensors">
        <div class="debugger-bar">
          <FilterInput label="Filter tensors" setting={settings.filter} />
          {listing && listing.runs.length > 1 && (
            <Picker
              label="Run"
              value={listing.run}
              options={listing.runs}
              pick={(run) => {
                settings.pillRun.value = run;
              }}
            />
          )}
          {listing && listing.program_count > 1 && <ProgramPicker listing={listing} />}
          <detail.PillLegend />
        </div>
        <View of={loaded}>{(value) => <Strips key={value.program} listing={value} selected={selected} />}</View>
      </section>
      <Connection status={status} />
    </div>
  );
}

export function Pills(props: { status: Status; progress: NonNullable<Status["pills"]> }) {
  const { disk_error } = props.progress;
  return (
    <>
      {disk_error && (
        <p class="debugger-warning" role="alert">
          Pills are not being saved: {disk_error}
        </p>
      )}
      <StreamErrors errors={props.status.errors} />
      <Overview {...props} />
    </>
  );
}
