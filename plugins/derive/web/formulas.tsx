// Typing a derived metric. The server checks it as it is typed, and keeps it for everyone.

import {
  baselineRun,
  formatCount,
  getJson,
  IconButton,
  navigate,
  postForm,
  reasonOf,
  server,
  setSetting,
  useEffect,
  useLive,
  useRef,
  useSignal,
  useState,
} from "runboard";

const ROUTES = "data/plugin/derive";
const TYPING_PAUSE_MS = 300;
const MAX_SUGGESTIONS = 6;
const EXAMPLES = [
  "exp({eval/loss})",
  "{val/loss} - {train/loss}",
  "rate({tokens})",
  "{train/loss} * batch_size",
  "{loss} - baseline({loss})",
];

const pins = setSetting("scalars.pin");

interface Definition {
  name: string;
  formula: string;
  is_flag: boolean;
}

/** A formula is shared and the baseline is not, so the job is written into it. */
function withBaseline(formula: string): string {
  return formula.replace(/baseline\(\s*(\{[^}]*\})\s*\)/g, (_, tag) => {
    if (!baselineRun.value) throw new Error("Choose a baseline first, on a job's page or in the table");
    const quote = baselineRun.value.includes('"') ? "'" : '"';
    return `baseline(${tag}, ${quote}${baselineRun.value}${quote})`;
  });
}

const check = async (name: string, formula: string, signal?: AbortSignal) =>
  getJson<{ jobs: number }>(`${ROUTES}/check`, { name, formula: withBaseline(formula) }, signal);

const store = (key: string, value: string) =>
  postForm("data/plugin/workspace/set", { section: "formulas", key, value });

/** The tags that could finish a brace which is open at the end. */
function Suggestions({ formula, choose }: { formula: string; choose(completed: string): void }) {
  const path = "data/plugin/scalars/index";
  const index = useLive((signal) => getJson<{ tags: { tag: string }[] }>(path, {}, signal), path);
  const [, before, begun] = /^(.*)\{([^}]*)$/.exec(formula) ?? [];
  if (begun === undefined || index.state !== "ready") return null;
  const tags = index.value.tags.filter(({ tag }) => tag.toLowerCase().includes(begun.toLowerCase()));
  return (
    <div>
      {tags.slice(0, MAX_SUGGESTIONS).map(({ tag }) => (
        <button key={tag} type="button" class="rb-item" onClick={() => choose(`${before}{${tag}}`)}>
          <span class="rb-name">{tag}</span>
        </button>
      ))}
    </div>
  );
}

export function Formulas({ close }: { close(): void }) {
  // Enter may come before the last key has been drawn.
  const typed = useSignal({ name: "", formula: "" });
  const { name, formula } = typed.value;
  const type = (change: Partial<typeof typed.value>) => {
    typed.value = { ...typed.value, ...change };
  };
  const [verdict, setVerdict] = useState<{ fault?: string; jobs?: number }>({});
  const input = useRef<HTMLInputElement>(null);
  const known = useLive(
    (signal) => getJson<Definition[]>(`${ROUTES}/formulas`, {}, signal),
    ROUTES,
    server.version.value,
  );
  const refuse = (error: unknown) => setVerdict({ fault: reasonOf(error) });
  useEffect(() => {
    setVerdict({});
    if (!formula.trim()) return;
    const stopper = new AbortController();
    const ask = () =>
      check(name.trim(), formula, stopper.signal).then(setVerdict, (error) => stopper.signal.aborted || refuse(error));
    const timer = setTimeout(ask, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stopper.abort();
    };
  }, [name, formula]);
  const add = async () => {
    const [tag, text] = [typed.value.name.trim(), typed.value.formula];
    if (!tag) throw new Error("Give it a name");
    await check(tag, text);
    await store(tag, withBaseline(text).trim());
    close();
    navigate({ "scalars.pin": [...new Set([...pins.value, tag])], "scalars.full": undefined });
  };
  const definitions = known.state === "ready" ? known.value : [];
  const isTaken = definitions.some((each) => each.name === name.trim());
  const onKeyDown = ({ key }: KeyboardEvent) => key === "Enter" && !isTaken && add().catch(refuse);
  return (
    <div class="rb-form derive-form">
      <label class="rb-field">
        <span class="rb-muted">Name</span>
        <input
          class="rb-input"
          placeholder="perplexity"
          value={name}
          onInput={(event) => type({ name: event.currentTarget.value })}
          onKeyDown={onKeyDown}
        />
      </label>
      <label class="rb-field">
        <span class="rb-muted">Formula</span>
        <input
          class="rb-input derive-code"
          ref={input}
          placeholder={EXAMPLES[0]}
          spellcheck={false}
          aria-invalid={verdict.fault !== undefined}
          value={formula}
          onInput={(event) => type({ formula: event.currentTarget.value })}
          onKeyDown={onKeyDown}
        />
      </label>
      <Suggestions
        formula={formula}
        choose={(completed) => {
          type({ formula: completed });
          input.current?.focus();
        }}
      />
      {verdict.fault && <p role="alert">{verdict.fault}</p>}
      <div class="rb-row">
        <button type="button" class="rb-button" disabled={!formula.trim()} onClick={() => add().catch(refuse)}>
          {isTaken ? "Replace for everyone" : "Add metric"}
        </button>
        {verdict.jobs !== undefined && <span class="rb-muted">{formatCount(verdict.jobs, "job")} can compute it</span>}
      </div>
      <p class="rb-muted">
        Tags stand in braces, and hyperparameters bare: <code>{EXAMPLES.slice(1).join("\n")}</code>
      </p>
      {definitions.map((each) => (
        <div key={each.name} class="rb-row">
          <span class="rb-name derive-code" title={each.formula}>{`${each.name} = ${each.formula}`}</span>
          {each.is_flag ? (
            <span class="rb-muted">from --derive</span>
          ) : (
            <>
              <IconButton
                icon="edit"
                label={`Edit ${each.name}`}
                onClick={() => {
                  type(each);
                }}
              />
              <IconButton
                icon="close"
                label={`Remove ${each.name}`}
                onClick={() => store(each.name, "").catch(refuse)}
              />
            </>
          )}
        </div>
      ))}
    </div>
  );
}
