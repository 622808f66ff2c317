// The lines that connect a program, by the kind of program.

const COMPAT = `import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()  # before the model is built`;

export const interactiveLines = (address: string) => ({
  "A Session, in TensorFlow 1 or 2": `from tensorflow.python.debug.wrappers import grpc_wrapper
sess = grpc_wrapper.TensorBoardDebugWrapperSession(sess, "${address}")`,
  "A MonitoredSession or an Estimator": `from tensorflow.python.debug.wrappers import hooks
hook = hooks.TensorBoardDebugHook("${address}")  # pass hooks=[hook]`,
  "TensorFlow 2 also needs": COMPAT,
});

export const pillLines = (address: string) => ({
  "A Session, in TensorFlow 1 or 2": `from tensorflow.python.debug.lib import debug_utils
options = tf.RunOptions()
debug_utils.watch_graph(options, sess.graph, debug_ops=["DebugNumericSummary"],
    debug_urls=["grpc://${address}"], tolerate_debug_op_creation_failures=True)
sess.run(train_op, options=options)`,
  "TensorFlow 2 also needs": COMPAT,
});

export const DUMP_LINES = {
  "On Windows, or with eager code": `tf.debugging.experimental.enable_dump_debug_info(
    "logs", tensor_debug_mode="FULL_HEALTH", circular_buffer_size=-1)`,
};

export const FLAG_LINES = {
  "Stop a program at a tensor, and look inside": "runboard --logdir logs --debugger_port 6064",
  "Record each tensor's health while a program runs": "runboard --logdir logs --debugger_data_server_grpc_port 6064",
};
