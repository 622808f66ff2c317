// Tensor cards: one for the selected tensor, and one for each that is pinned.

import { Choice, Empty, Failed, IconButton, showing, TailName, useLive, useMemo, View } from "runboard";
import { Figures, TextField } from "../fields";
import { PillStrip } from "../pill-strip";
import { cardSettings, node, pinned } from "../settings";
import { ask, countsOf, formatShape, nameOf, type Pill, type Tensor } from "../wire";
import { Drawing } from "./drawing";
import { fetchShown, KINDS, kindsOf, requestOf } from "./slab";
import { bracketed, usualSlicing } from "./slicing";
import "./cards.css";

const LATEST = "-1";

/** The strip of a tensor's pills, and the figures of the one at `time`. */
function History({ tensor, time, pick }: { tensor: Tensor; time: number; pick(time: number): void }) {
  const { watch_key, count } = tensor;
  const loaded = useLive(
    async (signal) => {
      const { first, pills } = await ask<{ first: number; pills: (Pill | null)[] }>(
        "tensor_pills",
        { watch_key },
        signal,
      );
      const moments = pills.flatMap((pill, place) => (pill ? [{ at: first + place, health: countsOf(pill) }] : []));
      return { moments, first, last: first + pills.length - 1 };
    },
    watch_key,
    count,
  );
  if (loaded.state === "failed") return <Failed reason={loaded.reason} retry={loaded.retry} />;
  if (loaded.state === "loading" || loaded.value.moments.length === 0) return null;
  const picked = time < 0 ? loaded.value.last + 1 + time : time;
  const health = loaded.value.moments.find(({ at }) => at === picked)?.health;
  return (
    <>
      <PillStrip {...loaded.value} unit="Time" picked={Number.isNaN(picked) ? undefined : picked} pick={pick} />
      {health && <Figures health={health} />}
    </>
  );
}

function Contents({ tensor, shape }: { tensor: Tensor; shape: readonly number[] }) {
  const own = useMemo(() => cardSettings(tensor.watch_key), []);
  const usual = usualSlicing(shape);
  const request = requestOf(tensor, shape, bracketed(own.slicing.value) || usual, own.time.value || LATEST);
  const kinds = kindsOf(request, tensor.dtype);
  const kind = kinds.find((one) => one === own.kind.value) ?? kinds[0];
  const shown = useLive(
    (signal) => fetchShown(tensor, request, kind, signal),
    [request.slicing, request.time, kind],
    tensor.count,
  );
  const kindSetting = showing<string>(kind ?? "", (next) => {
    own.kind.value = next;
  });
  const setTime = (time: string) => {
    own.time.value = time;
  };

  return (
    <>
      <div class="debugger-card-fields">
        {shape.length > 0 && (
          <TextField label="Slicing" hint="As in numpy: [0, :, 2:10:2]" usual={usual} setting={own.slicing} />
        )}
        {kinds.length > 1 && (
          <Choice
            label="Draw as"
            options={Object.fromEntries(kinds.map((one) => [one, KINDS[one]]))}
            setting={kindSetting}
          />
        )}
      </div>
      <div class="debugger-drawing" aria-busy={shown.state === "loading" || (shown.state === "ready" && shown.stale)}>
        <View of={shown}>{(value) => <Drawing shown={value} name={nameOf(tensor)} />}</View>
      </div>
      <div class="debugger-card-time">
        <TextField
          label="Time"
          hint="An index from 0, -1 for the latest, or a range such as -20:"
          usual={LATEST}
          setting={own.time}
        />
        <button
          type="button"
          class="rb-quiet"
          title="Show every kept value, with time as the first axis"
          aria-pressed={request.times !== undefined}
          onClick={() => setTime(request.times ? "" : ":")}
        >
          History
        </button>
        <History
          tensor={tensor}
          time={Number(request.time)}
          pick={(time) => setTime(time === tensor.count - 1 ? "" : `${time}`)}
        />
      </div>
    </>
  );
}

function TensorCard({ tensor }: { tensor: Tensor }) {
  const { watch_key, dtype, shape } = tensor;
  return (
    <article class="debugger-card" aria-label={nameOf(tensor)}>
      <header>
        <TailName name={nameOf(tensor)} />
        <span class="rb-muted">{typeof shape === "string" ? "" : `${dtype} · ${formatShape(shape)}`}</span>
        <IconButton
          icon="pin"
          label="Keep this card"
          pressed={pinned.value.has(watch_key)}
          onClick={() => pinned.toggle(watch_key)}
        />
      </header>
      {typeof shape === "string" ? (
        <p class="rb-state">
          {shape === "Uninitialized"
            ? "It is not initialized."
            : "Its type, such as a variable's handle, has no values to show."}
        </p>
      ) : (
        <Contents tensor={tensor} shape={shape} />
      )}
    </article>
  );
}

export function Cards({ tensors, selected }: { tensors: readonly Tensor[]; selected: Tensor | undefined }) {
  const kept = [...pinned.value].flatMap((key) => tensors.find((tensor) => tensor.watch_key === key) ?? []);
  const shown = selected && !kept.includes(selected) ? [selected, ...kept] : kept;
  if (shown.length === 0) {
    return (
      <Empty title={node.value ? `The program has sent no value of ${node.value}` : "No tensor is selected"}>
        <p>Tick Break or Watch beside a tensor and step to it, or select one in the table below.</p>
      </Empty>
    );
  }
  return (
    <div class="debugger-cards">
      {shown.map((tensor) => (
        <TensorCard key={tensor.watch_key} tensor={tensor} />
      ))}
    </div>
  );
}
