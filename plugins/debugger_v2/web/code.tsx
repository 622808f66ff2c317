// The stack that made an op, and the source of one of its frames.

import { detail, Empty, Loading, Toggle, useLayoutEffect, useLive, useRef, View } from "runboard";
import { ask, type Frame } from "./api";
import { allFrames, frame } from "./settings";

const LIBRARY = /(^|[\\/])((site|dist)-packages|tensorflow[\\/]python|lib[\\/]python[\d.]+)[\\/]|<frozen /;

const isOwn = ({ path }: Frame) => path !== undefined && !LIBRARY.test(path);
const fileName = (path: string) => path.split(/[\\/]/).at(-1);

function Source({ run, file, line }: { run: string; file: number; line: number | undefined }) {
  const text = useLive(
    (signal) => ask<{ lines: string[] }>("source_files/file", { run, index: file }, signal),
    [run, file],
  );
  if (text.state === "ready" && text.stale) return <Loading />;
  return (
    <View of={text}>
      {({ lines }) =>
        lines.length > 0 ? (
          <detail.SourceView lines={lines} current={line} />
        ) : (
          <Empty title="The dump has no text for this file" />
        )
      }
    </View>
  );
}

export function Code({ run, stack }: { run: string; stack: Frame[] }) {
  const innermostOwn = stack.map(isOwn).lastIndexOf(true);
  const usual = innermostOwn < 0 ? stack.length - 1 : innermostOwn;
  const chosen = frame.value !== undefined && frame.value < stack.length ? frame.value : usual;
  const shown = [...stack.entries()]
    .filter(([at, one]) => allFrames.value || innermostOwn < 0 || isOwn(one) || at === chosen)
    .reverse();
  const current = stack[chosen];

  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [chosen, allFrames.value]);

  return (
    <div class="dump-pane dump-code">
      <section class="dump-stack" aria-label="Stack">
        <header>
          <h3>Stack</h3>
          <Toggle label="Libraries" hint="Show the frames inside installed packages" setting={allFrames} />
        </header>
        <ol ref={list}>
          {shown.map(([at, one]) => (
            <li key={at}>
              <button
                type="button"
                aria-current={at === chosen}
                title={one.path}
                onClick={() => {
                  frame.value = at;
                }}
              >
                <span class={`rb-name ${isOwn(one) ? "dump-type" : ""}`}>{one.function ?? "Not in the dump"}</span>
                {one.path && <span class="rb-name rb-muted">{`${fileName(one.path)}:${one.line}`}</span>}
              </button>
            </li>
          ))}
        </ol>
      </section>
      <section class="dump-source" aria-label="Source">
        <header>
          <span class="rb-name rb-tail" title={current?.path}>
            <bdi>{current?.path}</bdi>
          </span>
        </header>
        {current?.file === undefined ? (
          <Empty title="The dump has no source for this step" />
        ) : (
          <Source run={run} file={current.file} line={current.line} />
        )}
      </section>
    </div>
  );
}
