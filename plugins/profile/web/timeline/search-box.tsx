// The search, with its count, and the op or kernel that a link asked for.

import { batch, formatInteger, Icon, IconButton } from "runboard";
import type { Camera } from "./camera";
import { kernel, op, opCategory, search } from "./settings";
import type { Search } from "./use-search";

function countOf({ found }: Search): string {
  if (found.state !== "ready" || !found.value) return "";
  const { count, position } = found.value;
  if (position) return `${formatInteger(position)} of ${formatInteger(count)}`;
  return count === 1 ? "1 match" : `${count ? formatInteger(count) : "No"} matches`;
}

function Chip() {
  const name = op.value || kernel.value;
  const clear = () =>
    batch(() => {
      for (const each of [op, opCategory, kernel]) each.value = "";
    });
  if (!name) return null;
  return (
    <button type="button" class="timeline-chip" title={`Stop highlighting ${name}`} onClick={clear}>
      <span class="rb-name">{name}</span>×
    </button>
  );
}

interface SearchBoxProps {
  camera: Camera;
  state: Search;
  input: { current: HTMLInputElement | null };
}

export function SearchBox({ camera, state, input }: SearchBoxProps) {
  const { found, step } = state;
  const hasNone = found.state !== "ready" || !found.value?.count;
  return (
    <search class="timeline-search">
      <div class="rb-filter">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          aria-label="Search events"
          aria-invalid={found.state === "failed"}
          placeholder="Search events (regex)"
          autocomplete="off"
          spellcheck={false}
          value={search.value}
          onInput={({ currentTarget }) =>
            batch(() => {
              // With no window in the address, each letter would jump to its first match.
              camera.show(camera.span);
              search.value = currentTarget.value;
            })
          }
          onKeyDown={({ key, shiftKey, currentTarget }) => {
            if (key === "Enter") step(shiftKey ? "previous" : "next");
            if (key === "Escape") currentTarget.blur();
          }}
        />
        {found.state === "failed" && <p role="alert">{found.reason}</p>}
      </div>
      <Chip />
      <IconButton icon="chevron" label="Previous match" disabled={hasNone} onClick={() => step("previous")} />
      <IconButton icon="chevron" label="Next match" disabled={hasNone} onClick={() => step("next")} />
      <output class="rb-muted rb-number" aria-label="Matches">
        {countOf(state)}
      </output>
    </search>
  );
}
