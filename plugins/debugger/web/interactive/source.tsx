// The program's source: from a line to the ops it made, and from an op to the lines that made it.

import { batch, detail, Empty, formatCount, TailName, useLive, useMemo, View, VirtualRows } from "runboard";
import { Picker } from "../fields";
import { file, line, node, select } from "../settings";
import { ask } from "../wire";

const ROW_HEIGHT = 22;

type Frame = readonly [path: string, line: number];

interface Content {
  content: Record<string, string[]>;
  lineno_to_op_name_and_stack_pos: Record<string, [op: string, depth: number][]>;
}

const baseName = (path: string) => path.replace(/^.*[/\\]/, "");

function turnTo([path, number]: Frame): void {
  batch(() => {
    file.value = path;
    line.value = number ? `${number}` : "";
  });
}

function OpsOfLine({ ops, at }: { ops: readonly string[]; at: Frame }) {
  return (
    <section class="debugger-ops" aria-label="Ops of the line">
      <h3>
        Line {at[1]} made {formatCount(ops.length, "op")}
      </h3>
      <VirtualRows items={ops} rowHeight={ROW_HEIGHT}>
        {(op) => (
          <button
            key={op}
            type="button"
            class="debugger-item"
            data-selected={op === node.value}
            onClick={() =>
              batch(() => {
                select({ node_name: op });
                turnTo(at);
              })
            }
          >
            <TailName name={op} />
          </button>
        )}
      </VirtualRows>
    </section>
  );
}

function Traceback({ frames, paths, at }: { frames: readonly Frame[] | string; paths: readonly string[]; at: Frame }) {
  return (
    <section class="debugger-traceback" aria-label="Traceback">
      <h3>{node.value ? `Where ${node.value} was made` : "Select a node, or click a line that made ops"}</h3>
      {typeof frames === "string" ? (
        <p class="rb-muted">{frames}</p>
      ) : (
        frames.map(([path, number], depth) => (
          <button
            key={depth}
            type="button"
            class="debugger-item"
            title={path}
            data-selected={path === at[0] && number === at[1]}
            disabled={!paths.includes(path)}
            onClick={() => turnTo([path, number])}
          >
            <TailName name={`${baseName(path)}:${number}`} />
          </button>
        ))
      )}
    </section>
  );
}

function Files({ paths, revision }: { paths: readonly string[]; revision: number }) {
  const op = node.value;
  const traceback = useLive(
    async (signal) => {
      if (!op) return [];
      const question = { mode: "op_traceback", op_name: op };
      return (
        (await ask<{ op_traceback: Record<string, Frame[]> }>("source_code", question, signal)).op_traceback[op] ?? []
      );
    },
    op,
    revision,
  );
  const frames = traceback.state === "ready" ? traceback.value : [];
  // TensorFlow sends only the user's own files, and the innermost of their lines is the one that says the most.
  const own = frames.filter(([path]) => paths.includes(path)).at(-1);
  const at: Frame = paths.includes(file.value) ? [file.value, Number(line.value)] : (own ?? [paths[0] ?? "", 0]);
  const [path, number] = at;

  const content = useLive(
    async (signal) => {
      const answer = await ask<Content>("source_code", { mode: "content", file_path: path }, signal);
      const entries = Object.entries(answer.lineno_to_op_name_and_stack_pos);
      const ops = new Map(entries.map(([key, made]) => [Number(key), [...new Set(made.map(([name]) => name))]]));
      return { lines: answer.content[path] ?? [], ops };
    },
    path,
    revision,
  );
  const ops = content.state === "ready" ? content.value.ops : undefined;
  const marks = useMemo(
    () => new Map([...(ops ?? [])].map(([key, made]) => [key, formatCount(made.length, "op")])),
    [ops],
  );
  const made = ops?.get(number);

  return (
    <div class="debugger-source">
      <div>
        <Picker label="File" value={path} options={paths} pick={(next) => turnTo([next, 0])} />
        <View of={content}>
          {({ lines }) => (
            <detail.SourceView
              lines={lines}
              current={number || undefined}
              marks={marks}
              onPick={(next) => turnTo([path, next])}
            />
          )}
        </View>
      </div>
      <aside>
        {made && <OpsOfLine ops={made} at={at} />}
        <Traceback frames={traceback.state === "failed" ? traceback.reason : frames} paths={paths} at={at} />
      </aside>
    </div>
  );
}

export function Source({ revision }: { revision: number }) {
  const loaded = useLive(
    (signal) => ask<{ paths: string[] }>("source_code", { mode: "paths" }, signal),
    "paths",
    revision,
  );
  return (
    <View of={loaded}>
      {({ paths }) =>
        paths.length > 0 ? (
          <Files paths={paths} revision={revision} />
        ) : (
          <Empty title="The program has sent no source files">
            <p>
              It sends them unless <code>send_traceback_and_source_code</code> is off, or its code is not in a file.
            </p>
          </Empty>
        )
      }
    </View>
  );
}
