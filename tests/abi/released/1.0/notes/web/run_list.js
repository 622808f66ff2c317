import { h } from "runboard";

export const Tools = () => h("span", null, "Notes' tool");
export const Badge = ({ run }) => h("span", null, `of ${run.name}`);
export const Panel = () => h("p", null, "Notes' panel");
