// What the tab says in place of a profile, or above one.

import { Empty, formatCount, HowToLog, Icon } from "runboard";
import type { About } from "./catalog";

const EXAMPLES = {
  PyTorch: `with torch.profiler.profile(
    schedule=torch.profiler.schedule(wait=1, warmup=1, active=5, repeat=1),
    on_trace_ready=torch.profiler.tensorboard_trace_handler("logs/profile"),
    profile_memory=True,
) as profiler:
    for batch in loader:
        train_step(batch)
        profiler.step()`,
  Keras: `model.fit(data, callbacks=[keras.callbacks.TensorBoard("logs", profile_batch=(10, 15))])`,
  JAX: `with jax.profiler.trace("logs"):
    for step, batch in enumerate(batches):
        with jax.profiler.StepTraceAnnotation("train", step_num=step):
            state = jax.block_until_ready(train_step(state, batch))`,
};

export function NoProfiles() {
  return (
    <Empty title="No profile yet">
      <p>Profile a few steps into a folder given as --logdir, and they appear here.</p>
      <HowToLog examples={EXAMPLES} />
      <p>Or start a profiler server in a TensorFlow or JAX program, and press Capture.</p>
    </Empty>
  );
}

export function Notices({ about: { damage, notes, event_count } }: { about: About }) {
  return (
    <>
      {damage && (
        <p class="profile-damage" role="alert">
          <Icon name="warning" />
          <span>
            <strong>{event_count > 0 ? "Only part of this profile is shown." : "This profile cannot be read."}</strong>{" "}
            {damage}
          </span>
        </p>
      )}
      {notes.length > 0 && (
        <details class="profile-notes">
          <summary>{formatCount(notes.length, "note")} on this file</summary>
          <ul>
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
