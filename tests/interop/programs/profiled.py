"""Trains beside a profiler server until it is killed. Usage: profiled.py FRAMEWORK PORT"""

import itertools
import sys
import time


def tensorflow1(port):
    import tensorflow as tf
    from tensorflow.python.eager import profiler

    tf.enable_eager_execution()
    ones = tf.ones([8, 8])
    profiler.start_profiler_server(port)
    return lambda _: tf.matmul(ones, ones)


def tensorflow2(port):
    import tensorflow as tf

    tf.profiler.experimental.server.start(port)
    square = tf.function(lambda x: tf.matmul(x, x))

    def step(number):
        with tf.profiler.experimental.Trace("train", step_num=number, _r=1):
            square(tf.ones([8, 8])).numpy()

    return step


def jax(port):
    import jax

    jax.profiler.start_server(port)
    square = jax.jit(lambda x: x @ x)

    def step(number):
        with jax.profiler.StepTraceAnnotation("train", step_num=number):
            square(jax.numpy.ones((64, 64))).block_until_ready()

    return step


run_step = {"tensorflow1": tensorflow1, "tensorflow2": tensorflow2, "jax": jax}[sys.argv[1]](int(sys.argv[2]))
run_step(0)
print("training", flush=True)
for number in itertools.count(1):
    run_step(number)
    time.sleep(0.01)
