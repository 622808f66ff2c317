// What a numpy slicing leaves of a shape. The server slices; this is for choosing a drawing and labelling its axes.

/** An axis that a slicing keeps. */
export interface Axis {
  start: number;
  step: number;
  length: number;
}

/** The most elements that a card asks for of its own accord. */
const USUAL_ELEMENTS = 250_000;
const RANGE = /^\s*([+-]?\d+)?\s*:\s*([+-]?\d+)?\s*(?::\s*([+-]?\d+)?\s*)?$/;
const INTEGER = /^\s*[+-]?\d+\s*$/;

export const indexOn = (axis: Axis, place: number) => axis.start + place * axis.step;

function rangeOf(item: string, size: number): Axis | undefined {
  const match = RANGE.exec(item);
  const step = Number(match?.[3] ?? 1);
  if (!match || step === 0) return undefined;
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const bound = (text: string | undefined, usual: number) => {
    const index = Number(text);
    return text === undefined ? usual : Math.min(Math.max(index < 0 ? index + size : index, low), high);
  };
  const [start, stop] = [bound(match[1], step > 0 ? low : high), bound(match[2], step > 0 ? high : low)];
  return { start, step, length: Math.max(0, Math.ceil((stop - start) / step)) };
}

/** Undefined if the text is no slicing of that shape, in which case the server says why. */
export function axesOf(shape: readonly number[], slicing: string): Axis[] | undefined {
  const items = slicing === "" ? [] : /^\[(.*)\]$/.exec(slicing)?.[1]?.split(",");
  if (!items || items.length > shape.length) return undefined;
  const axes = shape.flatMap((size, index) => {
    const item = items[index] ?? ":";
    return INTEGER.test(item) ? [] : [rangeOf(item, size)];
  });
  return axes.every((axis) => axis !== undefined) ? axes : undefined;
}

/** Brackets may be left out. */
export const bracketed = (text: string) => (text === "" || text.startsWith("[") ? text : `[${text}]`);

/** Keeps two axes at most: height and width of a batch of images, else the last two. Long ones are cut short. */
export function usualSlicing(shape: readonly number[]): string {
  if (shape.length === 0) return "";
  const wide = shape.flatMap((size, axis) => (size > 1 ? [axis] : []));
  const isImages = shape.length === 4 && shape[1] === shape[2] && wide.includes(1) && shape[0] !== shape[1];
  const kept = isImages ? [1, 2] : wide.length > 0 ? wide.slice(-2) : [shape.length - 1];
  const sizes = kept.map((axis) => shape[axis] ?? 1);
  const shortest = Math.min(...sizes, Math.sqrt(USUAL_ELEMENTS));
  const limit = Math.floor(kept.length === 1 ? USUAL_ELEMENTS : USUAL_ELEMENTS / shortest);
  const items = shape.map((size, axis) => {
    if (!kept.includes(axis) && size > 0) return "0";
    return size > limit ? `:${limit}` : ":";
  });
  return `[${items.join(", ")}]`;
}
