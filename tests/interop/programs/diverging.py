"""Trains until a square root goes NaN on the third step. Usage: diverging.py interactive|pills HOST:PORT"""

import sys

import tensorflow.compat.v1 as tf
from tensorflow.python.debug.lib import debug_utils
from tensorflow.python.debug.wrappers import grpc_wrapper

mode, address = sys.argv[1:]
tf.disable_v2_behavior()
weights = tf.Variable([1.5, 9.0], name="weights", use_resource=False)
branches = [tf.square(weights + float(index), name="branch") for index in range(20)]
loss = tf.reduce_sum(tf.sqrt(weights, name="root") * tf.add_n(branches), name="loss")
with tf.control_dependencies([loss]):
    update = tf.assign_sub(weights, [1.0, 1.0])

config = tf.ConfigProto(inter_op_parallelism_threads=4)
config.graph_options.rewrite_options.disable_meta_optimizer = True
session = tf.Session(config=config)
options = tf.RunOptions()
if mode == "interactive":
    session = grpc_wrapper.TensorBoardDebugWrapperSession(session, address)
    options = None
else:
    debug_utils.watch_graph(options, session.graph, debug_ops=["DebugNumericSummary"], debug_urls=["grpc://" + address])

session.run(weights.initializer, options=options)
for _ in range(3):
    session.run(update, options=options)
print("finished")
