// The tools that TensorFlow 1 wrote as JSON. Each has a page for its usual shape, and any other becomes tables.

import { type ComponentChildren, Empty, getJson, type Parameters, urlOf, useLive, useMemo, View } from "runboard";
import { filesVersion } from "../request";
import { isMemoryViewer, MemoryViewer } from "./memory-viewer";
import { isOpProfile, OpProfile } from "./op-profile";
import { SheetView } from "./parts";
import { isPodViewer, PodViewer } from "./pod-viewer";
import { isTrace, RangePicker, RemoteTrace, rangeQuery } from "./remote-trace";
import { sheetsOf } from "./sheets";
import { InputPipeline, isInputPipeline, isOverview, OverviewPage } from "./step-analyses";
import "./legacy.css";

const ROUTE = "data/plugin/profile/data";
const REMOTE_TRACE = "trace_viewer@";

interface Tool {
  fits(json: unknown): boolean;
  Page(props: { json: unknown }): ComponentChildren;
}

const TOOLS = new Map<string, Tool>([
  ["overview_page", { fits: isOverview, Page: OverviewPage }],
  ["input_pipeline_analyzer", { fits: isInputPipeline, Page: InputPipeline }],
  ["op_profile", { fits: isOpProfile, Page: OpProfile }],
  ["memory_viewer", { fits: isMemoryViewer, Page: MemoryViewer }],
  ["pod_viewer", { fits: isPodViewer, Page: PodViewer }],
  [REMOTE_TRACE, { fits: isTrace, Page: RemoteTrace }],
]);

function AnyShape({ json }: { json: unknown }) {
  const sheets = useMemo(() => sheetsOf(json), [json]);
  if (sheets.length === 0) return <Empty title="This file holds no data" />;
  return sheets.map((sheet) => <SheetView key={sheet.title} sheet={sheet} />);
}

async function fetchTool(query: Parameters, signal: AbortSignal): Promise<unknown> {
  try {
    return await getJson(ROUTE, query, signal);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Error(`The ${query.tag} of the host "${query.host}" is cut off or is not JSON: ${error.message}`);
  }
}

function ToolPage({ run, host, tool }: { run: string; host: string; tool: string }) {
  const query = { run, host, tag: tool, ...(tool === REMOTE_TRACE && rangeQuery()) };
  const loaded = useLive((signal) => fetchTool(query, signal), query, filesVersion.value);
  const known = TOOLS.get(tool);
  return (
    <div class="legacy">
      {tool === REMOTE_TRACE && <RangePicker />}
      <View of={loaded}>{(json) => (known?.fits(json) ? <known.Page json={json} /> : <AnyShape json={json} />)}</View>
      <p>
        <a href={urlOf(ROUTE, query)} download={tool === REMOTE_TRACE ? `${host}trace.json` : `${host}${tool}.json`}>
          Download as JSON
        </a>
      </p>
    </div>
  );
}

export function LegacyView(props: { run: string; host: string; tool: string }) {
  return <ToolPage key={props.tool} {...props} />;
}
