// What people have added, as the server keeps it. docs/workspace.md describes the routes.

import { getJson, postForm, reasonOf, server, signal, useLive, useState } from "runboard";

export const ROUTES = "data/plugin/workspace";

export type Section = "labels" | "notes" | "tags" | "archived" | "marks" | "views";

interface Answer {
  revision: number;
  /** Absent if the revision is the one that was asked with. */
  sections?: Record<string, Record<string, string>>;
}

const known = signal({ instance: "", revision: 0, sections: new Map<string, ReadonlyMap<string, string>>() });
const NONE: ReadonlyMap<string, string> = new Map();

export const entriesOf = (section: Section) => known.value.sections.get(section) ?? NONE;

function accept({ revision, sections }: Answer): void {
  const instance = server.instance.peek();
  if (!sections || (instance === known.peek().instance && revision <= known.peek().revision)) return;
  const maps = Object.entries(sections).map(([name, entries]) => [name, new Map(Object.entries(entries))] as const);
  known.value = { instance, revision, sections: new Map(maps) };
}

/** Keeps the entries as other browsers and servers change them. */
export function useFollowing(): void {
  const load = async (abort: AbortSignal) => {
    const { instance, revision } = known.peek();
    const query = { revision: instance === server.instance.peek() ? revision : undefined };
    accept(await getJson<Answer>(`${ROUTES}/state`, query, abort));
  };
  useLive(load, ROUTES, server.version.value);
}

/** Changes resolve to whether they are on the disk. `fault` says why the last is not. */
export function useChanges() {
  const [fault, setFault] = useState<string>();
  const post = async (route: string, fields: Record<string, string>) => {
    try {
      accept(await postForm<Answer>(`${ROUTES}/${route}`, fields));
      setFault(undefined);
      return true;
    } catch (error) {
      setFault(`Not saved: ${reasonOf(error)}`);
      return false;
    }
  };
  return {
    fault,
    /** An empty value removes the entry. */
    set: (section: Section, key: string, value: string) => post("set", { section, key, value }),
    reconnect: (location: string) => post("reconnect", { location }),
  };
}

/** A change that outlives the page. */
export const sendLast = (section: Section, key: string, value: string) =>
  navigator.sendBeacon(`${ROUTES}/set`, new URLSearchParams({ section, key, value }));

export const tagsIn = (text = "") =>
  text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);

export function marksOf(job: string): { key: string; step: number; text: string }[] {
  return [...entriesOf("marks")]
    .filter(([key]) => key.slice(key.indexOf(":") + 1) === job)
    .map(([key, text]) => ({ key, step: Number.parseInt(key, 10), text }))
    .sort((a, b) => a.step - b.step);
}
