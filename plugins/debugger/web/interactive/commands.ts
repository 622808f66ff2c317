// What the page asks of the program.

import { type Parameters, postForm, reasonOf, signal } from "runboard";
import { ROUTE, type Stop } from "../wire";

/** Why the latest command failed, or empty. */
export const commandFailure = signal("");

/** The status poll reports the effect. */
async function send(path: string, fields?: Parameters): Promise<void> {
  try {
    await postForm(`${ROUTE}/${path}`, fields);
    commandFailure.value = "";
  } catch (error) {
    commandFailure.value = reasonOf(error);
  }
}

/** It names the stop, so that two browsers or a double click never skip one. */
export const step = (stop: Stop) => send(`ack?pos=${stop.pos}`);
export const resume = (goal: Parameters) => send("continue", goal);
export const pause = () => send("pause");

export function setGates(
  state: "break" | "watch" | "disable",
  tensors: readonly (readonly [string, number, string])[],
) {
  return send("gates", { state, tensors: JSON.stringify(tensors) });
}
