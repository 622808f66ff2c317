// The debugger's tab. What it shows depends on which port the server was given.

import { mountComponent, View } from "runboard";
import { NotEnabled } from "./connection";
import { Interactive } from "./interactive/interactive";
import { Pills } from "./pills/pills";
import { useStatus } from "./use-status";
import "./debugger.css";

function Tab() {
  return (
    <View of={useStatus()}>
      {(status) => {
        if (status.session) return <Interactive status={status} session={status.session} />;
        return status.pills ? <Pills status={status} progress={status.pills} /> : <NotEnabled />;
      }}
    </View>
  );
}

export const mount = mountComponent(Tab);
