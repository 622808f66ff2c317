import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { reasonOf } from "../data/reason";
import { Failed, Loading } from "./states";

/** A component whose code is fetched only when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return (props) => {
    const [outcome, setOutcome] = useState<{ fault?: string }>();
    const isMissing = !Loaded;
    useEffect(() => {
      if (!isMissing) return;
      load().then(
        (component) => {
          Loaded = component;
          setOutcome({});
        },
        (error) => setOutcome({ fault: reasonOf(error) }),
      );
    }, []);
    if (outcome?.fault !== undefined) return <Failed reason={outcome.fault} retry={() => location.reload()} />;
    return Loaded ? <Loaded {...props} /> : <Loading />;
  };
}
