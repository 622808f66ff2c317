// A job's files and console output, on its page.

import {
  formatBytes,
  formatTime,
  getJson,
  type JobSection,
  type Run,
  Select,
  showing,
  useLayoutEffect,
  useLive,
  useRef,
  useState,
  useTicks,
  View,
} from "runboard";
import "./jobs.css";

const ROUTES = "data/plugin/jobs";
/** Output grows with no change to the logs. */
const REFRESH_MS = 5000;

interface Listing {
  folder: string;
  is_cut: boolean;
  files: { name: string; bytes: number; modified: number }[];
}

interface Output {
  sources: string[];
  source: string;
  is_cut: boolean;
  text: string;
}

function Files({ job }: { job: Run }) {
  const loaded = useLive(
    (signal) => getJson<Listing>(`${ROUTES}/files`, { job: job.name }, signal),
    job.name,
    useTicks(6 * REFRESH_MS),
  );
  const content = ({ folder, is_cut: isCut, files }: Listing) => (
    <>
      <p class="rb-muted jobs-folder">{folder || "It has no folder."}</p>
      <ul class="jobs-files">
        {files.map(({ name, bytes, modified }) => (
          <li key={name} title={`${name}\n${modified > 0 ? formatTime(modified) : ""}`}>
            <span class="rb-name">{name}</span>
            <span class="rb-muted rb-number">{formatBytes(bytes)}</span>
          </li>
        ))}
        {isCut && <li class="rb-muted">There are more, which are not listed.</li>}
      </ul>
    </>
  );
  return <View of={loaded}>{content}</View>;
}

/** It follows the end, unless the reader has scrolled away from there. */
function Tail({ text }: { text: string }) {
  const element = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) element.current?.scrollTo(0, element.current.scrollHeight);
  }, [text]);
  return (
    <pre
      class="jobs-console"
      ref={element}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollTop + clientHeight + 2 >= scrollHeight;
      }}
    >
      {text}
    </pre>
  );
}

function Console({ job }: { job: Run }) {
  const [wanted, setWanted] = useState("");
  const query = { job: job.name, source: wanted };
  const loaded = useLive((signal) => getJson<Output>(`${ROUTES}/console`, query, signal), query, useTicks(REFRESH_MS));
  const content = ({ sources, source, is_cut: isCut, text }: Output) =>
    sources.length === 0 ? (
      <p class="rb-muted">Its folder has no file such as train.log or slurm-1.out.</p>
    ) : (
      <>
        <Select
          label={isCut ? "The end of" : "From"}
          options={sources.map((each) => [each, each] as const)}
          setting={showing(source, setWanted)}
        />
        <Tail key={source} text={text} />
      </>
    );
  return <View of={loaded}>{content}</View>;
}

export const jobSections: JobSection[] = [
  { title: "Files", order: 60, Content: Files },
  { title: "Console output", order: 70, Content: Console },
];
