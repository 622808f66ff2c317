// The browser kit: everything a dashboard may import, as "runboard". The shell and every tab share this one copy.

import "./styles/theme.css";

export type { ReadonlySignal, Signal } from "@preact/signals";
export { batch, computed, effect, signal, useComputed, useSignal, useSignalEffect } from "@preact/signals";
export type { ComponentChildren } from "preact";
export { h, render } from "preact";
export { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export type { CardPlace, TagInfo } from "./cards/card";
export { Card, CardButton } from "./cards/card";
export { NothingLogged, SummaryCards, useRunsOf } from "./cards/summary-cards";
export { TagCards } from "./cards/tag-cards";
export type { ChartProps } from "./chart/chart";
export { Chart } from "./chart/chart";
export type { Band, Line, Mark, Range, XAxisKind, Zoom } from "./chart/line";
export { IconButton, Toggle } from "./controls/buttons";
export { Choice } from "./controls/choice";
export { FilterInput } from "./controls/filter-input";
export type { IconName } from "./controls/icon";
export { Icon } from "./controls/icon";
export { Menu } from "./controls/menu";
export { Empty, Failed, HowToLog, Loading, View } from "./controls/states";
export { Swatch } from "./controls/swatch";
export { useSize } from "./controls/use-size";
export { VirtualRows } from "./controls/virtual-rows";
export type { Dashboard, RunListExtension } from "./dashboard";
export { mountComponent } from "./dashboard";
export { formatIdRanges, parseIdRanges } from "./data/id-ranges";
export type { Loaded } from "./data/live-request";
export { reasonOf } from "./data/reason";
export type { Parameters } from "./data/requests";
export { getBytes, getJson, pollJson, postBytes, postForm, urlOf } from "./data/requests";
export { useLive } from "./data/use-live";
export type { Health, HealthKind } from "./debug/health";
export { describeHealth, healthParts, nonFiniteCount, sumOfHealth } from "./debug/health";
export { HealthLegend, HealthPill, healthColor } from "./debug/health-pill";
export type { SourceViewProps } from "./debug/source-view";
export { SourceView } from "./debug/source-view";
export { formatBytes, formatCount, formatDuration, formatInteger, formatTime, formatValue } from "./format";
export type { GraphViewerProps } from "./graph/graph-viewer";
export { GraphViewer } from "./graph/graph-viewer";
export type { GraphColoring } from "./graph/paint";
export type { GraphSource } from "./graph/wire";
export * from "./jsx-runtime";
export { save } from "./save";
export type { AddressChanges, Setting } from "./state/address";
export {
  addressWith,
  choiceSetting,
  flagSetting,
  navigate,
  numberSetting,
  setSetting,
  setting,
  textSetting,
} from "./state/address";
export type { Damage, Problem, Progress, Run } from "./state/changes";
export type { RunGroup } from "./state/groups";
export { groupColors, runGroups } from "./state/groups";
export { compilePattern } from "./state/pattern";
export {
  baselineRun,
  chosenColors,
  hoveredRun,
  isLive,
  matchingRuns,
  revisionOf,
  runColors,
  runs,
  selectedRuns,
  selection,
} from "./state/runs";
export { followServer, server } from "./state/server";
export { theme } from "./state/theme";
export type { AtCursor } from "./steps/cursor";
export { stepCursor, useAtCursor } from "./steps/cursor";
export { StepBar } from "./steps/step-bar";
export { StepLabel } from "./steps/step-label";
export type { Column } from "./table/rows";
export type { TableProps } from "./table/table";
export { Table } from "./table/table";
