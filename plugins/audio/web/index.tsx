// The audio dashboard: a card for each tag and run, with a player for each clip at the step cursor.

import {
  type CardPlace,
  Empty,
  mountComponent,
  RunCard,
  runColors,
  SummaryCards,
  type TagInfo,
  urlOf,
  useState,
} from "runboard";
import { type Clip, Player } from "./player";
import "./audio.css";

const EXAMPLES = {
  PyTorch: `writer.add_audio("speech", waveform, step, sample_rate=16000)`,
  Keras: `with tf.summary.create_file_writer("logs/my_run").as_default():
    tf.summary.audio("speech", clips, 16000, step)`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_audio("speech", np.asarray(waveform), step, sample_rate=16000)`,
};

function AudioCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const [playing, setPlaying] = useState(0);
  const onPlaying = (isOn: boolean) => setPlaying((count) => count + (isOn ? 1 : -1));
  return (
    <RunCard<Clip[]> plugin="audio" info={info} place={place} held={playing > 0}>
      {({ run, step, entry, wall_time: time, value: clips }) =>
        clips.length === 0 ? (
          <Empty title="This step's batch is empty" />
        ) : (
          <div class="audio-clips">
            {clips.map((clip, sample) => {
              const url = urlOf("data/plugin/audio/individualAudio", { run, tag: info.tag, step, entry, sample, time });
              const color = runColors.value.get(run) ?? "gray";
              // A player is for one clip, so that it never plays another step than the card names.
              return <Player key={url} name={`${info.tag}, clip ${sample + 1}`} {...{ clip, url, color, onPlaying }} />;
            })}
          </div>
        )
      }
    </RunCard>
  );
}

export const mount = mountComponent(() => (
  <SummaryCards name="audio" noun="audio clips" examples={EXAMPLES} perRun stepped>
    {(info, place) => <AudioCard info={info} place={place} />}
  </SummaryCards>
));
