// The audio dashboard: a card for each tag and run, with a player for each clip at the step cursor.

import { Empty, mountComponent, RunCard, runColors, SummaryCards, urlOf } from "runboard";
import { type Clip, Player } from "./player";
import "./audio.css";

const EXAMPLES = {
  PyTorch: `writer.add_audio("speech", waveform, step, sample_rate=16000)`,
  Keras: `with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.audio("speech", clips, 16000, step)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_audio("speech", np.asarray(waveform), step, sample_rate=16000)`,
};

export const mount = mountComponent(() => (
  <SummaryCards name="audio" noun="audio clips" examples={EXAMPLES} perRun stepped>
    {(info, place) => (
      <RunCard<Clip[]> plugin="audio" info={info} place={place}>
        {({ run, step, entry, wall_time: time, value: clips }) =>
          clips.length === 0 ? (
            <Empty title="This step's batch is empty" />
          ) : (
            <div class="audio-clips">
              {clips.map((clip, sample) => (
                <Player
                  key={sample}
                  clip={clip}
                  name={`${info.tag}, clip ${sample + 1}`}
                  url={urlOf("data/plugin/audio/individualAudio", { run, tag: info.tag, step, entry, sample, time })}
                  color={runColors.value.get(run) ?? "gray"}
                />
              ))}
            </div>
          )
        }
      </RunCard>
    )}
  </SummaryCards>
));
