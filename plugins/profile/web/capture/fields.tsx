// The capture dialog's fields. Each has the name of the parameter that it sets, and the browser keeps its value.

const MAX_MILLISECONDS = 3_600_000;
const MAX_RETRIES = 100;

function Amount(props: { label: string; name: string; initial: number; min: number; max: number }) {
  const { label, initial, ...attributes } = props;
  return (
    <label>
      {label}
      <input class="rb-input" type="number" required defaultValue={String(initial)} {...attributes} />
    </label>
  );
}

function Level(props: { label: string; name: string; initial: number; levels: readonly string[] }) {
  const { label, name, initial, levels } = props;
  return (
    <label>
      {label}
      <select class="rb-input" name={name}>
        {levels.map((level, number) => (
          <option key={level} value={number} selected={number === initial}>
            {level}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Fields() {
  return (
    <>
      <label class="capture-wide">
        Profiler addresses
        <input class="rb-input" name="service_addr" required placeholder="localhost:6009" spellcheck={false} />
      </label>
      <p class="capture-wide rb-muted">
        Separate workers with commas. Each must have called <code>tf.profiler.experimental.server.start(6009)</code> or{" "}
        <code>jax.profiler.start_server(6009)</code>.
      </p>
      <Amount label="Duration (ms)" name="duration" initial={1000} min={1} max={MAX_MILLISECONDS} />
      <Amount label="Delay (ms)" name="delay" initial={0} min={0} max={MAX_MILLISECONDS} />
      <Amount label="Retries" name="num_retry" initial={3} min={0} max={MAX_RETRIES} />
      <Level label="Host tracer" name="host_tracer_level" initial={2} levels={["Off", "Marks", "Ops", "Verbose"]} />
      <Level label="Device tracer" name="device_tracer_level" initial={1} levels={["Off", "On"]} />
      <Level label="Python tracer" name="python_tracer_level" initial={0} levels={["Off", "On"]} />
      <label class="capture-wide rb-field">
        <input type="checkbox" name="include_dataset_ops" defaultChecked />
        Include tf.data ops
      </label>
    </>
  );
}
