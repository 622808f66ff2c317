import { type CardPlace, RunCard, type Shown, type TagInfo, useLayoutEffect, useRef, useRunsOf } from "runboard";
import { Difference } from "./difference";
import { Matches } from "./matches";
import { Raw } from "./raw";
import { mode, words } from "./settings";

const MAX_MARKS = 1000;

/** Marks the searched words in an element, and leaves its nodes alone. Returns a function that removes the marks. */
function markWords(element: Element, searched: string): (() => void) | undefined {
  if (!searched || !CSS.highlights) return undefined;
  const pattern = new RegExp(searched.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node && ranges.length < MAX_MARKS; node = walker.nextNode()) {
    for (const { index } of [...(node.textContent ?? "").matchAll(pattern)].slice(0, MAX_MARKS)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + searched.length);
      ranges.push(range);
    }
  }
  const marks = CSS.highlights.get("text-match") ?? new Highlight();
  CSS.highlights.set("text-match", marks);
  for (const range of ranges) marks.add(range);
  const first = ranges[0]?.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  if (first && first.bottom > box.bottom) element.scrollTop += first.top - box.top - box.height / 3;
  return () => {
    for (const range of ranges) marks.delete(range);
  };
}

/** The server has made `html` safe, and the page's policy bars scripts besides. */
type Value = { html: string; raw?: undefined } | { raw: string };

function Content({ at, tag }: { at: Shown<Value>; tag: string }) {
  const element = useRef<HTMLDivElement>(null);
  const { value } = at;
  useLayoutEffect(() => {
    // A link must not take the place of the page, which may be a notebook's frame.
    for (const link of element.current?.querySelectorAll("a") ?? []) {
      Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    }
    return element.current ? markWords(element.current, words.value) : undefined;
  }, [value, mode.value, words.value]);
  return (
    <div class="text-content" ref={element}>
      {value.raw === undefined ? (
        <div class="text-markdown" dangerouslySetInnerHTML={{ __html: value.html }} />
      ) : mode.value === "diff" ? (
        <Difference at={{ ...at, error: undefined, value: value.raw }} tag={tag} />
      ) : (
        <pre class="text-raw">
          <Raw text={value.raw} />
        </pre>
      )}
    </div>
  );
}

export function TextCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const runs = useRunsOf(info);
  return (
    <RunCard<Value>
      plugin="text"
      info={info}
      place={place}
      parameters={{ raw: mode.value === "markdown" ? undefined : 1 }}
    >
      {(at) => (
        <div class="text-body">
          <Content at={at} tag={info.tag} />
          {place.fullSize && at.count + at.entries > 2 && !words.value && (
            <Matches label="All steps" runs={runs} tag={info.tag} shown={at} />
          )}
        </div>
      )}
    </RunCard>
  );
}
