"""Trains a small regression with Adam and warm restarts, logging every batch. One batch has wild targets."""

import sys

import keras
import numpy as np
import tensorflow as tf

BAD_STEP = 900

keras.utils.set_random_seed(1)
model = keras.Sequential([keras.Input([8]), keras.layers.Dense(32, "relu"), keras.layers.Dense(1)])
optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecayRestarts(0.01, 300))


@tf.function
def learn(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((model(x)[:, 0] - y) ** 2)
    gradients = tape.gradient(loss, model.trainable_variables)
    optimizer.apply(gradients, model.trainable_variables)
    return loss, tf.linalg.global_norm(gradients)


with tf.summary.create_file_writer(sys.argv[1]).as_default():
    for step in range(1500):
        x = np.random.normal(size=[32, 8]).astype("f")
        y = np.sin(x[:, 0]) + x[:, 1] * x[:, 2] + np.random.normal(0, 20 if step == BAD_STEP else 0.3, 32).astype("f")
        for tag, value in zip(("loss", "grad_norm", "rate"), (*learn(x, y), optimizer.learning_rate), strict=True):
            tf.summary.scalar(tag, value, step)
