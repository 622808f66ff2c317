// SVG markup, with all text escaped.

import { clamp } from "./scale";

const FAR = 1e4;

/** XML has no way at all to write a control character. */
const escaped = (text: string) =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd").replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export function element(name: string, attributes: Record<string, string | number | undefined>, content = ""): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escaped(typeof value === "number" ? `${short(value)}` : value)}"`,
  );
  return `<${name}${pairs.join("")}>${content}</${name}>\n`;
}

export const short = (length: number) => Math.round(clamp(length, -FAR, FAR) * 100) / 100;
export const text = (words: string, x: number, y: number, more = {}) =>
  element("text", { x, y, ...more }, escaped(words));
