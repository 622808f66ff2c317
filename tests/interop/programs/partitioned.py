"""Saves a matrix of 300 rows that counts up from 0, in five partitions, as the checkpoint with the given prefix."""

import sys

import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
words = tf.get_variable("words", [300, 2], partitioner=tf.fixed_size_partitioner(5))
with tf.Session() as session:
    for part, values in zip(words, np.arange(600).reshape(5, 60, 2), strict=True):
        session.run(part.assign(values))
    tf.train.Saver(save_relative_paths=True).save(session, sys.argv[1], write_meta_graph=False)
