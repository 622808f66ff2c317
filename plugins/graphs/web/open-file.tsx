// Sends a local graph file to the server, which reads it as it does a logged one.

import { postBytes, reasonOf, useRef, useState } from "runboard";
import { turnTo } from "./settings";

const MAX_BYTES = 64 * 2 ** 20;

export function OpenFile() {
  const input = useRef<HTMLInputElement>(null);
  const [state, setState] = useState<"idle" | "sending" | { failure: string }>("idle");

  async function send(file: File): Promise<void> {
    setState("sending");
    try {
      if (file.size > MAX_BYTES) throw new Error("It is larger than the limit of 64 MiB.");
      const { upload } = await postBytes<{ upload: string }>("data/plugin/graphs/upload", file);
      turnTo({ upload, fileName: file.name });
      setState("idle");
    } catch (error) {
      setState({ failure: `${file.name}: ${reasonOf(error)}` });
    }
  }

  return (
    <div class="graphs-open">
      {typeof state === "object" && <p role="alert">{state.failure}</p>}
      <button type="button" class="rb-button" disabled={state === "sending"} onClick={() => input.current?.click()}>
        {state === "sending" ? "Opening…" : "Open a .pb or .pbtxt"}
      </button>
      <input
        ref={input}
        type="file"
        accept=".pb,.pbtxt"
        hidden
        onChange={async ({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) await send(file);
          // Or choosing the same file again, after mending it, would do nothing.
          currentTarget.value = "";
        }}
      />
    </div>
  );
}
