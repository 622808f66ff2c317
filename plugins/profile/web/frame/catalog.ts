// The profiles that the server has found, kept up to date.

import { getJson, type Loaded, useEffect, useLive, useRef, useState } from "runboard";
import { filesVersion } from "../request";

const POLL_MS = 2000;

export interface TraceHost {
  name: string;
  format: "legacy" | "xspace" | "chrome";
  bytes: number;
}

export interface ProfileRun {
  name: string;
  hosts: readonly TraceHost[];
  /** The hosts of each legacy tool. */
  tools: Readonly<Record<string, readonly string[]>>;
}

/** What the server says of one trace, once it has read it. */
export interface About {
  event_count: number;
  duration_us: number;
  has_kernels: boolean;
  hlo_modules: readonly string[];
  damage: string | null;
  notes: readonly string[];
}

export const isEmpty = (run: ProfileRun) => run.hosts.length + Object.keys(run.tools).length === 0;

/** Keeps the old list while it is still true, so that asking again redraws nothing. */
async function fetchRuns(signal: AbortSignal, previous?: readonly ProfileRun[]): Promise<readonly ProfileRun[]> {
  const { runs } = await getJson<{ runs: ProfileRun[] }>("data/plugin/profile/catalog", {}, signal);
  return previous && JSON.stringify(previous) === JSON.stringify(runs) ? previous : runs;
}

/** Profiles are not event files, so the shell does not hear of them, and this has to ask. */
export function useCatalog(): [Loaded<readonly ProfileRun[]>, () => void] {
  const [revision, setRevision] = useState(0);
  const refresh = () => setRevision((count) => count + 1);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return [useLive(fetchRuns, "catalog", revision), refresh];
}

/** Makes the views ask again when a file of this run comes, goes or grows. */
export function useFilesOf(run: ProfileRun): void {
  const files = JSON.stringify(run);
  const seen = useRef({ name: run.name, files });
  useEffect(() => {
    if (seen.current.name === run.name && seen.current.files !== files) filesVersion.value = files;
    seen.current = { name: run.name, files };
  }, [files]);
}
