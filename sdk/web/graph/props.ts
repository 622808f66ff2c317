// What a caller gives `GraphViewer`.

import type { Health } from "../debug/element-counts";
import type { Setting } from "../state/address";
import type { GraphColoring } from "./paint";
import type { GraphSource } from "./wire";

/** The state is the caller's: pass settings to keep it in the address, or signals not to. */
export interface GraphViewerProps {
  source: GraphSource;
  /** When it changes the graph is asked for again, as with `useLive`. */
  revision?: unknown;
  /** The ids of the open groups. Undefined leaves the choice to the server. */
  opened: Setting<ReadonlySet<string> | undefined>;
  /** A node's id, or empty. */
  selected: Setting<string>;
  coloring: Setting<GraphColoring>;
  search: Setting<string>;
  /** What downloads are called. */
  name?: string;
  /** The id of a node to ring, such as the one a program is stopped at. It is brought into view when it changes. */
  current?: string;
  /** Health pills to put on nodes, by id. A closed scope shows the sum of those inside. */
  health?: ReadonlyMap<string, Health>;
}
