"""Writes a small model as `saved_model` and as `model.tflite`, and an input for it as `x.npy`."""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

keras.utils.set_random_seed(0)
model = keras.Sequential([keras.Input((16,), batch_size=1), keras.layers.Dense(32, "relu"), keras.layers.Dense(4)])
model.export("saved_model", verbose=False)
Path("model.tflite").write_bytes(tf.lite.TFLiteConverter.from_saved_model("saved_model").convert())
np.save("x.npy", np.random.default_rng(0).normal(size=(1, 16)).astype(np.float32))
