import type { ComponentChildren, HTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { theme } from "../state/theme";
import { type Size, useSize } from "./use-size";

type PenStyle = "fillStyle" | "strokeStyle" | "globalAlpha" | "lineWidth" | "lineJoin" | "textAlign" | "textBaseline";
type PenAction = "translate" | "beginPath" | "lineTo" | "fillRect" | "strokeRect" | "fillText" | "strokeText";

/** The part of a canvas's context that can also be saved as a figure. */
export interface Pen extends Pick<CanvasRenderingContext2D, PenStyle | PenAction> {
  fill(): void;
  stroke(): void;
}

/** What a `Canvas` is painted with. The context counts in CSS pixels, and has the page's small font. */
export interface PaintTarget<Context = CanvasRenderingContext2D> extends Size {
  context: Context;
  /** The value of one of the theme's variables, such as `--muted`. */
  color(variable: string): string;
}

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, "class" | "children"> {
  label: string;
  paint(target: PaintTarget): void;
  /** It is painted again when one of these changes, or its size or the theme does. */
  inputs: readonly unknown[];
  /** Laid over the picture. */
  children?: ComponentChildren;
}

/** A sharp picture that fills what a column layout leaves it. Other attributes go to its element. */
export function Canvas({ label, paint, inputs, children, ...attributes }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(box);
  useLayoutEffect(() => {
    const element = canvas.current;
    const context = element?.getContext("2d");
    if (!element || !context || width === 0 || height === 0) return;
    element.width = Math.round(width * devicePixelRatio);
    element.height = Math.round(height * devicePixelRatio);
    context.scale(element.width / width, element.height / height);
    const style = getComputedStyle(element);
    const color = (variable: string) => style.getPropertyValue(variable);
    context.font = `${color("--text-small")} ${color("--font")}`;
    paint({ context, width, height, color });
  }, [width, height, theme.value, ...inputs]);
  return (
    <div {...attributes} class="rb-canvas" ref={box}>
      <canvas ref={canvas} role="img" aria-label={label} />
      {children}
    </div>
  );
}
