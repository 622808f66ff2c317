"""Trains with one library's default logging. Halfway it prints a line and waits for one, and at the end it prints the
losses that the library saw."""

import json
import os
import sys

library, folder = sys.argv[1:]
os.chdir(folder)
os.environ.update(
    HF_HUB_OFFLINE="1", WANDB_MODE="offline", WANDB_ERROR_REPORTING="false", MLFLOW_DISABLE_TELEMETRY="true"
)
parent = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)
losses = {}


def pause():
    print("halfway", file=parent)
    sys.stdin.readline()


def with_transformers(report_to):
    import torch
    import transformers

    class Watch(transformers.TrainerCallback):
        def on_log(self, args, state, control, logs, **_):
            if "loss" in logs:
                losses[state.global_step] = state.log_history[-1]["loss"]

        def on_step_begin(self, args, state, control, **_):
            if state.global_step == 20:
                pause()

    config = transformers.GPT2Config(vocab_size=32, n_embd=16, n_layer=1, n_head=2)
    rows = [{"input_ids": ids, "labels": ids} for ids in torch.randint(32, (64, 8))]
    arguments = transformers.TrainingArguments(
        "job", max_steps=40, logging_steps=5, save_steps=10, use_cpu=True, learning_rate=0.01, report_to=report_to
    )
    transformers.Trainer(
        transformers.GPT2LMHeadModel(config), arguments, train_dataset=rows, callbacks=[Watch()]
    ).train()


def with_lightning():
    import lightning
    import torch

    class Model(lightning.LightningModule):
        def __init__(self, learning_rate=0.01):
            super().__init__()
            self.save_hyperparameters()
            self.layer = torch.nn.Linear(4, 1)

        def training_step(self, batch, _):
            if self.global_step == 250:
                pause()
            loss = self.layer(batch).square().mean()
            self.log("train_loss", loss)
            if self.global_step > 250:
                self.log("late_column", 1.0)
            if self.global_step % 50 == 49:
                losses[self.global_step] = loss.item()
            return loss

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), self.hparams.learning_rate)

    trainer = lightning.Trainer(max_steps=400, logger=lightning.pytorch.loggers.CSVLogger("."))
    trainer.fit(Model(), torch.utils.data.DataLoader(torch.randn(400, 4), batch_size=4))


def with_sb3():
    import stable_baselines3
    from stable_baselines3.common import logger

    class Watch(logger.KVWriter):
        def write(self, values, excluded, step=0):
            if "train/value_loss" in values:
                losses[step] = float(values["train/value_loss"])
            if step == 512:
                pause()

    model = stable_baselines3.PPO("MlpPolicy", "CartPole-v1", n_steps=128)
    model.set_logger(logger.configure("job", ["csv", "tensorboard"]))
    model.logger.output_formats.append(Watch())
    model.learn(1024)


def with_wandb():
    import numpy as np
    import wandb

    run = wandb.init(name="job", config={"learning_rate": 0.01}, settings=wandb.Settings(x_stats_sampling_interval=0.2))
    for step in range(2000):
        if step == 1000:
            print("a thousand steps")
            pause()
        losses[step] = 1 / (step + 1)
        run.log({"loss": losses[step]})
    run.log(
        {
            "weights": wandb.Histogram(np.arange(8), num_bins=2),
            "picture": wandb.Image(np.zeros((4, 4, 3), np.uint8)),
            "pictures": [wandb.Image(np.full((4, 4, 3), shade, np.uint8)) for shade in (9, 99)],
            "words": wandb.Table(["word", "count"], [["cat", 2]]),
        }
    )
    run.finish()


def with_mlflow(uri):
    import mlflow

    os.environ["MLFLOW_ALLOW_FILE_STORE"] = "true"
    mlflow.set_tracking_uri(uri)
    with mlflow.start_run(run_name="job"):
        mlflow.log_param("learning_rate", 0.01)
        for step in range(200):
            if step == 100:
                pause()
            losses[step] = 1 / (step + 1)
            mlflow.log_metric("loss", losses[step], step)
        mlflow.log_table({"word": ["cat"], "count": [2]}, "words.json")


{
    "transformers": lambda: with_transformers("none"),
    "transformers_everywhere": lambda: with_transformers(["tensorboard", "wandb", "mlflow"]),
    "lightning": with_lightning,
    "sb3": with_sb3,
    "wandb": with_wandb,
    "mlflow_folders": lambda: with_mlflow("mlruns"),
    "mlflow_database": lambda: with_mlflow("sqlite:///mlflow.db"),
}[library]()
print(json.dumps(list(losses.items())), file=parent)
