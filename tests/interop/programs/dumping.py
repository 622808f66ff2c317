"""Writes a Debugger V2 dump in two parts, the second with a NaN. Usage: dumping.py FOLDER"""

import sys

import tensorflow as tf

writer = tf.debugging.experimental.enable_dump_debug_info(sys.argv[1], "FULL_HEALTH", circular_buffer_size=-1)
for value in (1.0, -1.0):
    tf.sqrt(tf.constant([value]))
    writer.FlushNonExecutionFiles()
    writer.FlushExecutionFiles()
    print("flushed", flush=True)
    sys.stdin.readline()
