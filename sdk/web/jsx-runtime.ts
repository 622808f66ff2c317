// What compiled JSX imports as "runboard/jsx-runtime". In the browser that name leads to the kit itself.

export type { JSX } from "preact/jsx-runtime";
export { Fragment, jsx, jsxs } from "preact/jsx-runtime";
