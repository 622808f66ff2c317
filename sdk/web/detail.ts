// What the shell and the bundled tabs share besides the public kit, as `detail.name`. Any release may change it, so
// only code that is built with runboard may use it.

export { clamp } from "./chart/scale";
export { onSlowWork, type SlowWork } from "./data/requests";
export { sleep } from "./data/sleep";
export type { ElementKind } from "./debug/element-counts";
export { describeElements, nonFiniteCount, pillParts, sumOfCounts } from "./debug/element-counts";
export { HealthPill, PillLegend, pillColor } from "./debug/health-pill";
export { SourceView } from "./debug/source-view";
export { askExtensions, BrokenExtension, drawExtensions, ExtensionGuard, extensions } from "./extensions";
export { Bars } from "./scalars/bars";
export { endsOfFamily, type FamilyAnswer, FamilyChart, FamilyDrawing, FamilyRamp } from "./scalars/family";
export type { GroupAnswer } from "./scalars/groups";
export { groupCaption, groupLine } from "./scalars/groups";
export { xKindOf } from "./scalars/lines";
export { axisName, parseAxis } from "./scalars/settings";
export { withoutSharedWords } from "./short-names";
export { followAnnotations } from "./state/annotations";
export { jobDescriptions, openJob } from "./state/descriptions";
export { colorsOfJobs } from "./state/palette";
export { changesFor, wantedPlace } from "./state/places";
export { matchingAttempts } from "./state/runs";
export { followServer } from "./state/server";
export { withStorage } from "./state/storage";
export { parseStep } from "./steps/step-list";
