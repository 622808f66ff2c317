// The browser kit: everything a dashboard may import, as "runboard". The shell and every tab share this one copy.
// These names are public, and docs/page-kit.md describes them. What is under `detail` is not.

import "./styles/theme.css";

export type { ReadonlySignal, Signal } from "@preact/signals";
export { batch, computed, effect, signal, untracked, useComputed, useSignal, useSignalEffect } from "@preact/signals";
export type { ComponentChildren } from "preact";
export { h, render } from "preact";
export { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export { Card, CardButton } from "./cards/card";
export type { LegendEntry } from "./cards/legend";
export { Legend, lighting } from "./cards/legend";
export type { Shown } from "./cards/run-card";
export { RunCard } from "./cards/run-card";
export { NothingLogged, SummaryCards, useRunsOf } from "./cards/summary-cards";
export { TagCards } from "./cards/tag-cards";
export type { CardPlace, TagInfo } from "./cards/tag-info";
export type { ChartProps } from "./chart/chart";
export { Chart } from "./chart/chart";
export type { Figure, LineFigure, PaintedFigure } from "./chart/figure";
export type { Band, Line, Mark, Range, XAxisKind, Zoom } from "./chart/line";
export { SaveFigure } from "./chart/save-figure";
export type { Scale } from "./chart/scale";
export { makeScale } from "./chart/scale";
export type { Tick } from "./chart/ticks";
export { linearTicks, logTicks } from "./chart/ticks";
export { IconButton, Toggle } from "./controls/buttons";
export type { PaintTarget, Pen } from "./controls/canvas";
export { Canvas } from "./controls/canvas";
export { Choice } from "./controls/choice";
export { CheckedInput, Select, Slider, showing } from "./controls/fields";
export { FilterInput } from "./controls/filter-input";
export type { IconName } from "./controls/icon";
export { Icon } from "./controls/icon";
export { lazy } from "./controls/lazy";
export { Menu } from "./controls/menu";
export { CheckItem, NamePicker } from "./controls/name-picker";
export { Empty, Failed, HowToLog, Loading, View } from "./controls/states";
export { Swatch } from "./controls/swatch";
export { TailName } from "./controls/tail-name";
export { useSize } from "./controls/use-size";
export { VirtualRows } from "./controls/virtual-rows";
export type { Dashboard } from "./dashboard";
export { mountComponent } from "./dashboard";
export { formatIdRanges, parseIdRanges } from "./data/id-ranges";
export type { Loaded } from "./data/live-request";
export { isPending } from "./data/live-request";
export { reasonOf } from "./data/reason";
export type { Parameters } from "./data/requests";
export { getBytes, getJson, pollJson, postBytes, postForm, urlOf } from "./data/requests";
export { useLive } from "./data/use-live";
export { useTicks, whileVisible } from "./data/visibility";
export type { Health } from "./debug/element-counts";
export * as detail from "./detail";
export type { ChartMark, ExtraCard, JobDescription, JobSection, RunListExtension } from "./extensions";
export { formatBytes, formatCount, formatDuration, formatInteger, formatTime, formatValue } from "./format";
export { GraphViewer } from "./graph/graph-viewer";
export type { GraphColoring } from "./graph/paint";
export type { GraphViewerProps } from "./graph/props";
export type { GraphSource } from "./graph/wire";
export * from "./jsx-runtime";
export { sortByName } from "./names";
export { save } from "./save";
export type { ScalarCardProps } from "./scalars/scalar-card";
export { ScalarCard } from "./scalars/scalar-card";
export type { Axis } from "./scalars/settings";
export { zoomSetting } from "./scalars/settings";
export { ScalarToolbar } from "./scalars/toolbar";
export type { Curve } from "./scalars/use-curves";
export type { Shape, SpaceViewProps, Sprites } from "./space/props";
export { SpaceView } from "./space/space-view";
export type { AddressChanges, Setting } from "./state/address";
export {
  addressWith,
  choiceSetting,
  flagSetting,
  navigate,
  numberSetting,
  redirect,
  setSetting,
  setting,
  textSetting,
} from "./state/address";
export type { Annotation } from "./state/annotations";
export { annotations } from "./state/annotations";
export type { Damage, Problem, Progress, Run } from "./state/changes";
export { describeDamage } from "./state/changes";
export { addressOfJob, labelsOf } from "./state/descriptions";
export type { RunGroup } from "./state/groups";
export { groupColors, runGroups } from "./state/groups";
export { jobs, runs } from "./state/jobs";
export { categoryColor, rampColor } from "./state/palette";
export { compilePattern } from "./state/pattern";
export type { Place } from "./state/places";
export { addressOf } from "./state/places";
export {
  attempts,
  baselineRun,
  chosenColors,
  hoveredRun,
  revisionOf,
  runColors,
  selectedAttempts,
  selectedRuns,
  selection,
} from "./state/runs";
export { server } from "./state/server";
export { theme } from "./state/theme";
export type { AtCursor } from "./steps/cursor";
export { chooseEntry, stepCursor, useAtCursor } from "./steps/cursor";
export { EntryPager } from "./steps/entry-pager";
export { StepBar } from "./steps/step-bar";
export { StepLabel } from "./steps/step-label";
export type { Column } from "./table/rows";
export type { TableProps } from "./table/table";
export { Table } from "./table/table";
