// What a caller gives `SpaceView`.

/** Thumbnails in rows on one picture, one for each point. */
export interface Sprites {
  picture: ImageBitmap;
  cellWidth: number;
  cellHeight: number;
}

/** Points, or with `faces`, a surface. It is drawn again when this is another object. */
export interface Shape {
  /** Three for each point. One that is not finite is left out. */
  positions: Float32Array;
  /** Red, green, blue and opacity for each point. */
  colors: Uint8Array;
  /** Three indices of points for each triangle. */
  faces?: Uint32Array;
  wireframe?: boolean;
  /** Each point's width in CSS pixels, or one for all. */
  sizes: Float32Array | number;
  sprites?: Sprites;
}

export interface SpaceViewProps {
  /** What a screen reader calls it. */
  label: string;
  shape: Shape;
  /** Seen from above, to pan and zoom but not to turn. */
  flat?: boolean;
  /** The camera's vertical angle, in degrees. */
  fieldOfView?: number;
  /** The view is fitted to the shape when this changes. Otherwise it stays, so that steps can be compared. */
  subject: unknown;
  /** Lets the wheel scroll the page, and zooms only with Ctrl held. */
  inScrollingPage?: boolean;
  /** Texts to write beside points, by index. Where they would overlap, the earlier wins. */
  captions?: ReadonlyMap<number, string>;
  /** Gives the text for the point under the pointer. */
  describe?(point: number): string;
  /** Called on a click, with the point there, if any. */
  onPick?(point: number | undefined): void;
}
