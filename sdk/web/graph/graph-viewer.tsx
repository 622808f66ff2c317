// The kit's door to the graph viewer, whose code is fetched only when a graph is shown.

import { lazy } from "../controls/lazy";
import type { GraphViewerProps } from "./props";
import "./graph.css";

/** Draws a graph, and fills a flex column. Give it a new `key` for another graph, so that it starts fitted. */
export const GraphViewer = lazy<GraphViewerProps>(async () => (await import("./viewer")).Viewer);
