import { Failed, getBytes, useEffect, useLive, useState, View } from "runboard";

/** Says why the server does not give a picture, until it does. */
function Refetch({ url, onArrival }: { url: string; onArrival(): void }) {
  const loaded = useLive((signal) => getBytes(url, {}, signal), url);
  useEffect(() => {
    if (loaded.state === "ready") onArrival();
  }, [loaded.state]);
  return <View of={loaded}>{() => null}</View>;
}

interface Props {
  url: string;
  /** What to say if its bytes arrive and cannot be decoded. */
  damage: string;
  alt: string;
  title: string | undefined;
  style: Record<string, string | undefined>;
  onSettled(): void;
}

/** An image's error does not tell a failed request from bad bytes, so they are fetched again to find out. */
export function Picture({ url, damage, onSettled, ...image }: Props) {
  const [fault, setFault] = useState<{ url: string; stage: "failed" | "refetched" | "damaged" }>();
  const stage = fault?.url === url ? fault.stage : undefined;
  useEffect(onSettled, [stage]);
  if (stage === "damaged") return <Failed reason={damage} retry={() => setFault(undefined)} />;
  if (stage === "failed") return <Refetch url={url} onArrival={() => setFault({ url, stage: "refetched" })} />;
  return (
    <img
      src={url}
      {...image}
      alt={image.alt}
      onLoad={() => {
        if (stage) setFault(undefined);
        else onSettled();
      }}
      onError={() => setFault({ url, stage: stage ? "damaged" : "failed" })}
    />
  );
}
