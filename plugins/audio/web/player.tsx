import {
  Canvas,
  Failed,
  formatBytes,
  formatDuration,
  getBytes,
  Icon,
  IconButton,
  type PaintTarget,
  useEffect,
  useLive,
  useRef,
  useState,
  View,
} from "runboard";

/** `label` is HTML that the server has made safe. */
export interface Clip {
  type: string | null;
  bytes: number;
  label: string;
}

interface Waveform {
  url: string;
  seconds: number;
  /** The lowest and the highest sample of each slice of time, over all channels. */
  lows: Float32Array;
  highs: Float32Array;
}

const SLICES = 2048;
const DECODING_RATE = 44_100;

async function loadWaveform(url: string, signal: AbortSignal): Promise<Waveform> {
  const bytes = await getBytes(url, {}, signal);
  const sound = await new OfflineAudioContext(1, 1, DECODING_RATE).decodeAudioData(bytes).catch(() => {
    throw new Error("The clip cannot be decoded: it is damaged, cut off or empty.");
  });
  const count = Math.min(SLICES, sound.length);
  const [lows, highs] = [new Float32Array(count), new Float32Array(count)];
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    sound.getChannelData(channel).forEach((sample, index) => {
      const slice = Math.floor((index * count) / sound.length);
      lows[slice] = Math.min(lows[slice] ?? 0, sample);
      highs[slice] = Math.max(highs[slice] ?? 0, sample);
    });
  }
  return { url, seconds: sound.duration, lows, highs };
}

/** Full scale fills the height, so that loudness can be compared between cards. */
function paintWaveform({ context, width, height }: PaintTarget, { lows, highs }: Waveform, color: string): void {
  context.fillStyle = color;
  for (let left = 0; left < width; left++) {
    const first = Math.floor((left * lows.length) / width);
    const end = Math.max(first + 1, Math.floor(((left + 1) * lows.length) / width));
    const [low, high] = [Math.min(...lows.subarray(first, end)), Math.max(...highs.subarray(first, end))];
    context.fillRect(left, ((1 - high) * (height - 1)) / 2, 1, ((high - low) * (height - 1)) / 2 + 1);
  }
}

/** Only one clip sounds at a time. */
let sounding: HTMLAudioElement | undefined;

interface SoundProps {
  name: string;
  color: string;
  onPlaying(isOn: boolean): void;
}

function Controls({ waveform, name, color, onPlaying }: SoundProps & { waveform: Waveform }) {
  const audio = useRef<HTMLAudioElement>(null);
  const [isPlaying, setPlaying] = useState(false);
  const [time, setTime] = useState(0);
  useEffect(() => {
    if (!isPlaying) return;
    onPlaying(true);
    const timer = setInterval(() => setTime(audio.current?.currentTime ?? 0), 30);
    return () => {
      clearInterval(timer);
      onPlaying(false);
    };
  }, [isPlaying]);

  const toggle = () => {
    if (isPlaying) return audio.current?.pause();
    sounding?.pause();
    sounding = audio.current ?? undefined;
    sounding?.play().catch(() => setPlaying(false));
  };
  return (
    <>
      <Canvas
        label={`Waveform of ${name}`}
        paint={(target) => paintWaveform(target, waveform, color)}
        inputs={[waveform, color]}
      >
        <input
          type="range"
          aria-label={`Position in ${name}`}
          max={waveform.seconds}
          step={waveform.seconds / 200}
          value={time}
          onInput={({ currentTarget }) => {
            if (audio.current) audio.current.currentTime = currentTarget.valueAsNumber;
            setTime(currentTarget.valueAsNumber);
          }}
        />
      </Canvas>
      <div class="rb-row">
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={`${isPlaying ? "Pause" : "Play"} ${name}`}
          onClick={toggle}
        />
        <span class="rb-number rb-muted">{`${time.toFixed(1)}s / ${formatDuration(waveform.seconds)}`}</span>
        <a class="rb-quiet" href={waveform.url} download={name} title="Download" aria-label={`Download ${name}`}>
          <Icon name="download" />
        </a>
      </div>
      {/* biome-ignore lint/a11y/useMediaCaption: a log has none but the label. */}
      <audio
        ref={audio}
        src={waveform.url}
        preload="none"
        onPlay={() => setPlaying(true)}
        onPause={() => setPlaying(false)}
        onTimeUpdate={(event) => setTime(event.currentTarget.currentTime)}
      />
    </>
  );
}

function Sound({ url, ...sound }: SoundProps & { url: string }) {
  const loaded = useLive((signal) => loadWaveform(url, signal), url);
  return <View of={loaded}>{(waveform) => <Controls waveform={waveform} {...sound} />}</View>;
}

export function Player({ clip, ...sound }: SoundProps & { clip: Clip; url: string }) {
  return (
    <div class="audio-clip">
      {clip.label && <div class="audio-label" dangerouslySetInnerHTML={{ __html: clip.label }} />}
      {clip.type === null ? (
        <Failed reason={`The clip is not WAV, MP3, Ogg or FLAC (${formatBytes(clip.bytes)}).`} />
      ) : (
        <Sound {...sound} />
      )}
    </div>
  );
}
