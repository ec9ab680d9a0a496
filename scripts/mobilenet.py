"""Builds MobileNetV2 with seeded weights, as `float.tflite`, `int8.tflite` and `float.pb`. Nothing is downloaded.

Run it with the Python of `lockstep setup tf`.
"""

import argparse
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=224, help="the height and width of an image")
    parser.add_argument("--width", type=float, default=1.0, help="the multiplier of the number of channels")
    arguments = parser.parse_args()
    for name in ("float.pb", "float.tflite", "int8.tflite"):
        if (arguments.folder / name).exists():
            parser.error(f"{arguments.folder / name} exists already, and will not be overwritten")
    arguments.folder.mkdir(parents=True, exist_ok=True)

    keras.utils.set_random_seed(0)
    shape = (arguments.size, arguments.size, 3)
    model = keras.applications.MobileNetV2(shape, alpha=arguments.width, weights=None)
    # The range is that of the inputs that Lockstep samples.
    images = np.random.default_rng(0).uniform(-4, 4, (4, *shape)).astype(np.float32)
    # Untrained, each layer would shrink its activations until all are zero. This normalises them on the images.
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
    model(images, training=True)

    function = tf.function(model).get_concrete_function(tf.TensorSpec((1, *shape)))
    frozen = convert_variables_to_constants_v2(function)
    (arguments.folder / "float.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
    converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
    (arguments.folder / "float.tflite").write_bytes(converter.convert())

    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([image[None]] for image in images)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    (arguments.folder / "int8.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    main()
