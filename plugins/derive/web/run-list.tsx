// The button for formulas, in the toolbar of the scalars.

import { lazy, Menu } from "runboard";
import "./derive.css";

const Formulas = lazy(async () => (await import("./formulas")).Formulas);

export const TabTools = ({ tab }: { tab: string }) =>
  tab === "scalars" ? <Menu label="Formula">{(close) => <Formulas close={close} />}</Menu> : null;
