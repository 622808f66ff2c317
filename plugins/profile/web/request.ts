// Requests to the plugin's routes.

import { getJson, type Loaded, type Parameters, signal, useLive } from "runboard";

/** Changes when a file of the run in view does. The frame keeps it. */
export const filesVersion = signal("");

export function fetchProfile<T>(route: string, query: Parameters, signal?: AbortSignal): Promise<T> {
  return getJson<T>(`data/plugin/profile/${route}`, query, signal);
}

/** A route's answer, asked for again when the files change, or when `revision` does if it is given. */
export function useProfile<T>(route: string, query: Parameters, revision?: unknown): Loaded<T> {
  return useLive<T>((signal) => fetchProfile<T>(route, query, signal), [route, query], revision ?? filesVersion.value);
}
