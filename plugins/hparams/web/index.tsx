// The HParams dashboard: parallel coordinates or scatter plots, over the table of the runs that they leave lit.

import {
  Choice,
  choiceSetting,
  Empty,
  mountComponent,
  NothingLogged,
  SaveFigure,
  Select,
  showing,
  textSetting,
  useLayoutEffect,
  useMemo,
  View,
} from "runboard";
import { brushes, hasBrushesToMigrate, isBrushed, migrateBrushes } from "./brushes";
import { type Columns, hparamsIn, metricsFor, type Row, useAnswer, useColumns } from "./data";
import { dimensionsOf } from "./dimensions";
import { ParallelCoordinates, parallelFigure } from "./parallel";
import { RunsTable } from "./runs-table";
import { ScatterPlots } from "./scatter";
import { Filtered, useBaselineRow } from "./use-rows";
import "./table.css";
import "./hparams.css";

const EXAMPLES = {
  PyTorch: `writer.add_hparams({"lr": 1e-3, "optimizer": "adam", "seed": 1}, {"val/loss": loss})`,
  Keras: `from tensorboard.plugins.hparams import api as hp
callback = hp.KerasCallback("logs/my_run", {"lr": 1e-3, "optimizer": "adam", "seed": 1})`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_hparams({"lr": 1e-3, "optimizer": "adam", "seed": 1}, {"val/loss": float(loss)})`,
};

const view = choiceSetting("hparams.view", ["parallel", "scatter", "table"]);
const chosenMetric = textSetting("hparams.metric");

function Sweep({ all, metrics, columns }: { all: readonly Row[]; metrics: readonly string[]; columns: Columns }) {
  // The row of a session stands for its parts. A folder that only holds trials is no trial.
  const rows = useMemo(() => all.filter((row) => !row.part && (row.hparams || row.step !== null)), [all]);
  const brushed = [...brushes.value.keys()];
  const dimensions = useMemo(
    () => dimensionsOf(rows, columns, metrics, brushed),
    [rows, columns, metrics, brushed.join()],
  );
  const differing = useMemo(() => hparamsIn(rows, columns).filter(({ differs }) => differs).length, [rows, columns]);
  useLayoutEffect(() => migrateBrushes(dimensions, rows), [dimensions, hasBrushesToMigrate()]);
  const lit = useMemo(() => {
    const hparams = columns.hparams.map(({ name }) => name);
    return rows.filter((row) => isBrushed(row, dimensions, hparams));
  }, [rows, dimensions, brushes.value]);
  const results = dimensions.filter(({ isMetric }) => isMetric);
  const plotted = dimensions.length - results.length;
  const metric = results.find(({ name }) => name === chosenMetric.value) ?? results[0];
  const choose = (name: string) => {
    chosenMetric.value = name;
  };
  const plot = () => {
    if (view.value === "parallel")
      return <ParallelCoordinates rows={rows} lit={lit} dimensions={dimensions} shade={metric} />;
    return metric ? (
      <ScatterPlots rows={lit} dimensions={dimensions} y={metric} />
    ) : (
      <Empty title="Choose a metric under Columns" />
    );
  };
  return (
    <>
      <div class="rb-toolbar">
        <Choice
          label="View"
          options={{ parallel: "Parallel coordinates", scatter: "Scatter plots", table: "Table only" }}
          setting={view}
        />
        {metric && view.value !== "table" && (
          <Select
            label={view.value === "scatter" ? "Y axis" : "Colour by"}
            options={results.map(({ name }) => [name, name])}
            setting={showing(metric.name, choose)}
          />
        )}
        {view.value === "parallel" && <SaveFigure figure={parallelFigure({ rows, lit, dimensions, shade: metric })} />}
        {brushes.value.size > 0 ? (
          <button
            type="button"
            class="rb-button"
            onClick={() => {
              brushes.value = new Map();
            }}
          >
            Clear brushes
          </button>
        ) : (
          view.value === "parallel" && <span class="rb-muted hparams-hint">Drag along an axis to filter.</span>
        )}
        {view.value !== "table" && plotted < differing && (
          <span class="rb-muted hparams-hint">
            Plotted: the {plotted} of {differing} hyperparameters that differ most.
          </span>
        )}
      </div>
      <div class="hparams-results">
        {view.value !== "table" && plot()}
        <RunsTable rows={lit} baseline={useBaselineRow(metrics)} metrics={metrics} columns={columns} />
      </div>
    </>
  );
}

function Results({ columns }: { columns: Columns }) {
  return (
    <div class="hparams-tab">
      <Filtered of={useAnswer<Row>("table", metricsFor(columns))}>
        {({ items, metrics }) => <Sweep all={items} metrics={metrics} columns={columns} />}
      </Filtered>
    </div>
  );
}

export const mount = mountComponent(() => (
  <View of={useColumns()}>
    {(columns) =>
      columns.hparams.length > 0 ? (
        <Results columns={columns} />
      ) : (
        <NothingLogged noun="hyperparameters" examples={EXAMPLES} />
      )
    }
  </View>
));
