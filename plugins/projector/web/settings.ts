import { choiceSetting, flagSetting, numberSetting, setting, textSetting } from "runboard";

export const chosenRun = textSetting("projector.run");
export const chosenName = textSetting("projector.name");
export const method = choiceSetting("projector.method", ["pca", "umap"]);
export const space = choiceSetting("projector.space", ["3d", "2d"]);
export const onSphere = flagSetting("projector.sphere");
export const umapNeighbors = numberSetting("projector.umap_neighbors", { initial: 15, min: 2, max: 100 });
/** Which principal component each axis shows, counted from 1. */
export const components = ["x", "y", "z"].map((axis, index) =>
  numberSetting(`projector.${axis}`, { initial: index + 1, min: 1, max: 10 }),
);

/** The names of metadata columns. Empty leaves the choice to the page. */
export const colorBy = textSetting("projector.color");
export const labelBy = textSetting("projector.label");
export const hideSprites = flagSetting("projector.dots");

export const search = textSetting("projector.search");
export const metric = choiceSetting("projector.metric", ["cosine", "euclidean"]);
export const neighborCount = numberSetting("projector.neighbors", { initial: 20, min: 1, max: 1000 });
export const selected = setting<number | undefined>(
  "projector.point",
  ([text = ""]) => (/^\d+$/.test(text) ? Number(text) : undefined),
  (point) => (point === undefined ? [] : [String(point)]),
);
