// The strip at the top of the tab: which profile, and which view of it.

import { formatCount, navigate, useMemo } from "runboard";
import { formatMicros } from "../format";
import { inProfile, Link } from "../link";
import { Picker } from "../picker";
import { type About, isEmpty, type ProfileRun } from "./catalog";
import { hostsOf, type ViewKind, viewsOf } from "./views";

export function RunPicker({ runs, name }: { runs: readonly ProfileRun[]; name?: string }) {
  const names = runs.map((run) => run.name);
  const filled = runs.filter((run) => !isEmpty(run));
  const known = useMemo(() => new Set(filled.map((run) => run.name)), []);
  if (name) known.add(name);
  const arrived = filled.find((run) => !known.has(run.name));
  return (
    <>
      <Picker label="Run" names={names} value={name} onPick={(run) => navigate(inProfile(run))} />
      {arrived && (
        <Link class="profile-new" to={inProfile(arrived.name)} title={arrived.name}>
          New run
        </Link>
      )}
    </>
  );
}

interface Place {
  run: ProfileRun;
  host: string;
  view: ViewKind;
  about?: About;
}

export function ViewPicker({ run, host, view, about }: Place) {
  const tabs = viewsOf(run).filter((each) => each === view || (each.suits?.(run, about) ?? true));
  const linkTo = (tab: ViewKind) => ({
    ...(!hostsOf(run, tab).includes(host) && inProfile(run.name)),
    "profile.view": tab.id,
  });
  return (
    <>
      <Picker label="Host" names={hostsOf(run, view)} value={host} onPick={(to) => navigate(inProfile(run.name, to))} />
      <nav aria-label="Views">
        {tabs.map((tab) => (
          <Link key={tab.id} to={linkTo(tab)} aria-current={tab === view ? "page" : undefined}>
            {tab.title}
          </Link>
        ))}
      </nav>
      {about && (
        <span class="profile-extent rb-muted">
          <span>
            {formatCount(about.event_count, "event")} in {formatMicros(about.duration_us)}
          </span>
        </span>
      )}
    </>
  );
}
