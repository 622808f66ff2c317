// The browser kit: everything a dashboard may import, as "runboard". The shell and every tab share this one copy.

import "./styles/theme.css";

export type { ReadonlySignal, Signal } from "@preact/signals";
export { batch, computed, effect, signal, useComputed, useSignal, useSignalEffect } from "@preact/signals";
export type { ComponentChildren } from "preact";
export { h, render } from "preact";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
export type { CardPlace, TagInfo } from "./cards/card";
export { Card, CardButton } from "./cards/card";
export { TagCards } from "./cards/tag-cards";
export type { ChartProps } from "./chart/chart";
export { Chart } from "./chart/chart";
export type { Line, Mark, Range, XAxisKind, Zoom } from "./chart/line";
export { IconButton, Toggle } from "./controls/buttons";
export { Choice } from "./controls/choice";
export { FilterInput } from "./controls/filter-input";
export type { IconName } from "./controls/icon";
export { Icon } from "./controls/icon";
export { Empty, Failed, HowToLog, Loading, View } from "./controls/states";
export { Swatch } from "./controls/swatch";
export { useSize } from "./controls/use-size";
export { VirtualRows } from "./controls/virtual-rows";
export type { Dashboard } from "./dashboard";
export { mountComponent } from "./dashboard";
export { formatIdRanges, parseIdRanges } from "./data/id-ranges";
export type { Loaded } from "./data/live-request";
export type { Parameters } from "./data/requests";
export { getBytes, getJson, urlOf } from "./data/requests";
export { useLive } from "./data/use-live";
export { formatBytes, formatCount, formatDuration, formatInteger, formatTime, formatValue } from "./format";
export * from "./jsx-runtime";
export type { Setting } from "./state/address";
export { choiceSetting, flagSetting, numberSetting, setSetting, setting, textSetting } from "./state/address";
export type { Damage, Problem, Progress, Run } from "./state/changes";
export { hoveredRun, matchingRuns, revisionOf, runColors, runs, selectedRuns, selection } from "./state/runs";
export { followServer, server } from "./state/server";
export { theme } from "./state/theme";
