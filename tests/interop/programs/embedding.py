"""Trains an Embedding layer that counts up from 0 and never learns, and logs it in two ways below the given folder."""

import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

logs = Path(sys.argv[1])
(logs / "keras3").mkdir(parents=True)
model = keras.Sequential(
    [keras.Input([2]), keras.layers.Embedding(6, 3), keras.layers.Flatten(), keras.layers.Dense(1)]
)
model.layers[0].set_weights([np.arange(18).reshape(6, 3)])
model.compile(keras.optimizers.SGD(0.0), "mse")
callback = keras.callbacks.TensorBoard(
    str(logs / "keras3"), write_graph=False, embeddings_freq=1, embeddings_metadata="words.tsv"
)
model.fit(np.zeros([4, 2]), np.zeros(4), epochs=1, callbacks=[callback], verbose=0)

# Keras 2 writes the same config, and a checkpoint in which the layer has this name.
layer = tf.train.Checkpoint(embeddings=tf.Variable(model.layers[0].get_weights()[0]))
tf.train.Checkpoint(**{"layer_with_weights-0": layer}).save(str(logs / "checkpoint/train/keras_embedding.ckpt"))
tf.summary.create_file_writer(str(logs / "checkpoint/train")).close()
(logs / "checkpoint/projector_config.pbtxt").write_text((logs / "keras3/projector_config.pbtxt").read_text())
for run in ("keras3", "checkpoint"):
    (logs / run / "words.tsv").write_text("the\nof\nand\nto\nin\na\n")
