// Replays XLA's plan for a program's memory: an HloProto, as JSON.

import { type Fields, fieldsOf, listOf, numberOf, objectsIn, textOf } from "./json";

export interface Buffer {
  instruction: string;
  bytes: number;
  shape: string;
  role: "Parameter" | "Output" | "Constant" | "Temporary";
  opName: string;
}

export interface Heap {
  /** The bytes in use at first, and after each event of the plan. */
  sizes: number[];
  peakPlace: number;
  /** Of the allocations that last as long as the program. */
  lastingBytes: number;
  /** The largest first. */
  atPeak: Buffer[];
}

function shapeAt(whole: unknown, index: readonly unknown[]): string {
  const shape = index.reduce<Fields>(
    (tuple, place) => fieldsOf(listOf(tuple.tupleShapes)[numberOf(place)]),
    fieldsOf(whole),
  );
  const type = textOf(shape.elementType).toLowerCase();
  return type === "" || type === "tuple" ? type : `${type}[${listOf(shape.dimensions).map(textOf).join()}]`;
}

function roleOf(allocation: Fields): Buffer["role"] {
  if (allocation.isEntryComputationParameter) return "Parameter";
  if (allocation.maybeLiveOut) return "Output";
  return allocation.isConstant ? "Constant" : "Temporary";
}

const idsIn = (allocation: Fields) => objectsIn(allocation.assigned).map((part) => numberOf(part.logicalBufferId));

function buffersOf(module: Fields, assignment: Fields): Map<number, Buffer> {
  const instructions = objectsIn(module.computations).flatMap((computation) => objectsIn(computation.instructions));
  const byName = new Map(instructions.map((instruction) => [textOf(instruction.name), instruction]));
  const roles = new Map(
    objectsIn(assignment.bufferAllocations).flatMap((one) => idsIn(one).map((id) => [id, roleOf(one)])),
  );
  return new Map(
    objectsIn(assignment.logicalBuffers).map(({ id, size, definedAt }) => {
      const { instructionName, shapeIndex } = fieldsOf(definedAt);
      const { shape, metadata } = byName.get(textOf(instructionName)) ?? {};
      const buffer: Buffer = {
        instruction: textOf(instructionName),
        bytes: numberOf(size),
        shape: shapeAt(shape, listOf(shapeIndex)),
        role: roles.get(numberOf(id)) ?? "Temporary",
        opName: textOf(fieldsOf(metadata).opName),
      };
      return [numberOf(id), buffer];
    }),
  );
}

/** Gives the buffers that are left, and tells `onEvent` how many bytes each event took or gave back. */
function replay(events: readonly Fields[], buffers: Map<number, Buffer>, onEvent?: (change: number) => void) {
  const live = new Set<Buffer>();
  for (const { kind = "ALLOC", bufferId } of events) {
    const buffer = buffers.get(numberOf(bufferId));
    // A buffer that shares another's bytes takes none, and so frees none.
    let change = 0;
    if (buffer && kind === "ALLOC" && !live.has(buffer)) {
      live.add(buffer);
      change = buffer.bytes;
    } else if (buffer && kind === "FREE" && live.has(buffer)) {
      live.delete(buffer);
      change = -buffer.bytes;
    }
    onEvent?.(change);
  }
  return live;
}

export function heapOf(json: unknown): Heap {
  const assignment = fieldsOf(fieldsOf(json).bufferAssignment);
  const buffers = buffersOf(fieldsOf(fieldsOf(json).hloModule), assignment);
  const events = objectsIn(objectsIn(assignment.heapSimulatorTraces)[0]?.events);

  const planned = new Set(events.map((event) => numberOf(event.bufferId)));
  const lasting = objectsIn(assignment.bufferAllocations)
    .filter((allocation) => !allocation.isThreadLocal && !idsIn(allocation).some((id) => planned.has(id)))
    .map((allocation): Buffer => {
      const { instruction = "", shape = "", opName = "" } = buffers.get(idsIn(allocation)[0] ?? -1) ?? {};
      return { instruction, shape, opName, role: roleOf(allocation), bytes: numberOf(allocation.size) };
    });
  const lastingBytes = lasting.reduce((sum, { bytes }) => sum + bytes, 0);

  const sizes = [lastingBytes];
  replay(events, buffers, (change) => sizes.push((sizes.at(-1) ?? 0) + change));
  const peakPlace = sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)));
  const atPeak = [...lasting, ...replay(events.slice(0, peakPlace), buffers)].sort((a, b) => b.bytes - a.bytes);
  return { sizes, peakPlace, lastingBytes, atPeak };
}
