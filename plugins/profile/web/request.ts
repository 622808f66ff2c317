// Requests to the plugin's routes, which answer with their progress for as long as a trace is being parsed.

import { getJson, type Loaded, type Parameters, signal, useLive, useState } from "runboard";

/** `progress`, from 0 to 1, is set while the server parses a file for this request. */
export type Progressing<T> = Loaded<T> & { progress?: number };

/** Changes when a file of the run in view does. The frame keeps it. */
export const filesVersion = signal("");

function progressIn(answer: unknown): number | undefined {
  const isProgress = answer instanceof Object && "progress" in answer && Object.keys(answer).length === 1;
  return isProgress ? Number(answer.progress) : undefined;
}

/** Asks a route below `data/plugin/profile/` until it has the answer. The server sets the pace. */
export async function fetchProfile<T>(
  route: string,
  query: Parameters,
  signal?: AbortSignal,
  onProgress?: (progress: number) => void,
): Promise<T> {
  for (;;) {
    const answer = await getJson<T>(`data/plugin/profile/${route}`, query, signal);
    const progress = progressIn(answer);
    if (progress === undefined) return answer;
    onProgress?.(progress);
  }
}

/** A route's answer, asked for again when the files change, or when `revision` does if it is given. */
export function useProfile<T>(route: string, query: Parameters, revision?: unknown): Progressing<T> {
  const question = JSON.stringify([route, query]);
  const [parsing, setParsing] = useState<{ question: string; progress: number }>();
  const loaded = useLive<T>(
    (signal) =>
      fetchProfile<T>(route, query, signal, (progress) => setParsing({ question, progress })).finally(() =>
        setParsing((latest) => (latest?.question === question ? undefined : latest)),
      ),
    question,
    revision ?? filesVersion.value,
  );
  return parsing?.question === question ? { ...loaded, progress: parsing.progress } : loaded;
}
