// The projector's routes. docs/projector.md has the layouts of the binary ones.

import { getBytes, getJson, type Sprites } from "runboard";

export const ROUTES = "data/plugin/projector";

export interface Embedding {
  run: string;
  name: string;
  /** Changes when its numbers may have. */
  version?: number | null;
  has_metadata?: boolean;
  /** The config has labels that could not be matched with a matrix. */
  may_have_lost_labels?: boolean;
  sprite_cell?: number[];
  /** Set if the run's config cannot be read. */
  error?: string;
}

/** What every route takes. */
export type Address = { run: string; name: string };

export interface Components {
  points: number;
  dimensions: number;
  /** Each component's share of the variance. */
  variance: Float32Array;
  /** Point by point, one for each component. */
  scores: Float32Array;
}

export async function loadComponents(query: Address & { sphere?: 1 }, signal: AbortSignal): Promise<Components> {
  const body = await getBytes(`${ROUTES}/pca`, query, signal);
  const [points = 0, dimensions = 0, count = 0] = new Uint32Array(body, 0, 3);
  return {
    points,
    dimensions,
    variance: new Float32Array(body, 12, count),
    scores: new Float32Array(body, 12 + 4 * count),
  };
}

export type Neighbor = [point: number, distance: number];

export const loadNeighbors = (query: Address & { point: number; count: number; metric: string }, signal: AbortSignal) =>
  getJson<Neighbor[]>(`${ROUTES}/neighbors`, query, signal);

export async function loadSprites(address: Address, cell: readonly number[], signal: AbortSignal): Promise<Sprites> {
  const [cellWidth = 0, cellHeight = 0] = cell;
  const bytes = await getBytes(`${ROUTES}/sprite_image`, address, signal);
  const picture = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" }).catch(() => {
    throw new Error("the sprite cannot be decoded: it is damaged or cut off");
  });
  if (cellWidth < 1 || cellHeight < 1 || cellWidth > picture.width || cellHeight > picture.height) {
    throw new Error(
      `single_image_dim must be a width and a height within the sprite's ${picture.width} × ${picture.height}`,
    );
  }
  return { picture, cellWidth, cellHeight };
}
