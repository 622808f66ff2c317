// The kit's door to its 3D view, whose code is fetched only when something is shown in it.

import { lazy } from "../controls/lazy";
import type { SpaceViewProps } from "./props";
import "./space.css";

/** Fills a flex column. Dragging turns it, with Shift it pans, the wheel zooms, and a double click fits it again. */
export const SpaceView = lazy<SpaceViewProps>(async () => (await import("./stage")).Stage);
