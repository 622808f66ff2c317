// The profile dashboard: one profiler for TensorFlow, JAX and PyTorch.

import {
  batch,
  type ComponentChildren,
  Empty,
  mountComponent,
  navigate,
  useLayoutEffect,
  useLive,
  useMemo,
  View,
} from "runboard";
import { CaptureButton } from "./capture/capture";
import { RunPicker, ViewPicker } from "./frame/bar";
import { type About, isEmpty, type ProfileRun, useCatalog, useFilesOf } from "./frame/catalog";
import { NoProfiles, Notices } from "./frame/notices";
import { chosenView, hostsOf, type ViewKind } from "./frame/views";
import { LegacyView } from "./legacy/legacy-view";
import { inProfile } from "./link";
import { fetchProfile, filesVersion } from "./request";
import * as settings from "./settings";
import "./frame/frame.css";

/** Where the address leads. Each part is missing if the one before it is. */
interface Place {
  run?: ProfileRun;
  view?: ViewKind;
  host?: string;
}

function placeIn(runs: readonly ProfileRun[]): Place {
  const name = settings.run.value;
  const run = name ? runs.find((each) => each.name === name) : (runs.find((each) => !isEmpty(each)) ?? runs[0]);
  const view = run && chosenView(run, settings.view.value);
  return { run, view, host: run && view && (settings.host.value ?? hostsOf(run, view)[0]) };
}

const hasFile = (place: Place): place is Required<Place> =>
  place.run !== undefined &&
  place.view !== undefined &&
  hostsOf(place.run, place.view).some((name) => name === place.host);

/** While another host's is on its way, the last one is kept, marked stale. */
function useAbout(place: Place) {
  const query = hasFile(place) && place.view.Page ? { run: place.run.name, host: place.host } : undefined;
  const load = async (signal: AbortSignal) => query && fetchProfile<About>("about", query, signal);
  const loaded = useLive(load, query, filesVersion.value);
  return loaded.state === "ready" ? loaded : undefined;
}

function Profile({ runs, run, view, host }: Required<Place> & { runs: readonly ProfileRun[] }) {
  useFilesOf(run);
  // Written down, so that a copied link leads here whatever is profiled later.
  useLayoutEffect(() => {
    if (settings.run.value === run.name && settings.host.value === host) return;
    batch(() => {
      settings.run.value = run.name;
      settings.host.value = host;
    });
  }, [settings.run.value, settings.host.value]);
  const hosts = useMemo(() => hostsOf(run, view), [run, view]);
  const key = JSON.stringify([run.name, host]);
  if (!view.Page) return <LegacyView key={key} run={run.name} host={host} tool={view.id} />;
  return <view.Page key={key} run={run.name} host={host} hosts={hosts} runs={runs} />;
}

function Missing({ run, view, host }: Place) {
  if (!run) return <Empty title={`There is no run "${settings.run.value}"`}>Choose one above.</Empty>;
  if (!view) return <Empty title="This run holds no profile">Its folder has no file of a known kind yet.</Empty>;
  return <Empty title={`This run has no host "${host}"`}>Choose one above.</Empty>;
}

function Workspace({ runs, capture }: { runs: readonly ProfileRun[]; capture: ComponentChildren }) {
  const place = placeIn(runs);
  const { run, view, host = "" } = place;
  const about = useAbout(place);
  const body = hasFile(place) ? <Profile {...place} runs={runs} /> : <Missing {...place} />;
  return (
    <>
      <header class="rb-toolbar profile-bar">
        {runs.length > 0 && <RunPicker runs={runs} name={run?.name} />}
        {run && view && <ViewPicker run={run} view={view} host={host} about={about?.value} />}
        <div class="profile-capture">{capture}</div>
      </header>
      {about?.value && !about.stale && <Notices about={about.value} />}
      {runs.every(isEmpty) ? <NoProfiles /> : body}
    </>
  );
}

function Tab() {
  const [catalog, refresh] = useCatalog();
  const show = (run: string) => {
    refresh();
    navigate(inProfile(run));
  };
  return (
    <div class="profile">
      <View of={catalog}>{(runs) => <Workspace runs={runs} capture={<CaptureButton onCaptured={show} />} />}</View>
    </div>
  );
}

export const mount = mountComponent(Tab);
