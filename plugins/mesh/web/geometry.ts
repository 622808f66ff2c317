// Fetching one sample of a mesh, and checking that its parts agree.

import { formatInteger, getBytes, type Parameters } from "runboard";

const CONTENT_TYPES = ["", "VERTEX", "FACE", "COLOR"];

export interface Geometry {
  positions: Float32Array;
  faces: Uint32Array | undefined;
  /** Red, green and blue for each vertex. */
  colors: Uint8Array | undefined;
}

/** `parts` are the numbers of the content types that the step has. */
export async function loadGeometry(
  query: Parameters,
  parts: readonly number[],
  signal: AbortSignal,
): Promise<Geometry> {
  const [, vertices, corners, channels] = await Promise.all(
    CONTENT_TYPES.map((name, number) =>
      name && parts.includes(number)
        ? getBytes("data/plugin/mesh/data", { ...query, content_type: name }, signal)
        : undefined,
    ),
  );
  const positions = new Float32Array(vertices ?? new ArrayBuffer(0));
  const count = positions.length / 3;
  const faces = corners?.byteLength ? new Int32Array(corners) : undefined;
  const stray = faces?.find((index) => index < 0 || index >= count);
  if (stray !== undefined) {
    throw new Error(
      `A face names vertex ${formatInteger(stray)}, but the mesh has only ${formatInteger(count)} vertices.`,
    );
  }
  if (channels && channels.byteLength !== positions.length) {
    throw new Error(
      `The mesh has ${formatInteger(channels.byteLength / 3)} colours for ${formatInteger(count)} vertices.`,
    );
  }
  return { positions, faces: faces && new Uint32Array(faces.buffer), colors: channels && new Uint8Array(channels) };
}

/** With opacity. Vertices that have no colours get `plain`, which is `#rrggbb`. */
export function tintsOf({ positions, colors }: Geometry, plain: string): Uint8Array {
  const fallback = [1, 3, 5].map((at) => Number.parseInt(plain.slice(at, at + 2), 16));
  const tints = new Uint8Array((4 * positions.length) / 3).fill(255);
  for (let at = 0; at < positions.length; at++) tints[at + Math.floor(at / 3)] = colors?.[at] ?? fallback[at % 3] ?? 0;
  return tints;
}

/** What a logged config says about the camera, if it is sensible. */
export function fieldOfViewIn(config: string): number | undefined {
  try {
    const { fov } = JSON.parse(config).camera;
    return fov >= 5 && fov <= 120 ? Number(fov) : undefined;
  } catch {
    return undefined;
  }
}
