"""Writes `corpora/COMPILER/models.programs`: small Keras models, as TensorFlow, LiteRT and XLA are given them.

The generator cuts pieces out of these. Run this with the Python of `lockstep setup tf`, and give it that of `lockstep
setup litert`, which turns a `.tflite` file into text. The weights are seeded, and nothing is downloaded.
"""

import argparse
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf
from keras import layers
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

CORPORA = Path(__file__).parent.parent / "corpora"

TO_TEXT = """
import sys
from litert_converter.mlir import ir
from litert_converter.mlir._mlir_libs import converter_api_ext, model_utils_ext
context = ir.Context()
converter_api_ext.prepare_mlir_context(context)
print(model_utils_ext.flatbuffer_to_mlir(sys.stdin.buffer.read(), context))
"""


def transformer(x: Any) -> Any:
    normalized = layers.LayerNormalization()(x)
    x += layers.MultiHeadAttention(2, 4)(normalized, normalized, use_causal_mask=True)
    return x + layers.Dense(8)(layers.Dense(12, "swish")(layers.RMSNormalization()(x)))


def mobile_block(x: Any) -> Any:
    wide = layers.Activation("hard_swish")(layers.BatchNormalization()(layers.Conv2D(8, 1)(x)))
    wide = layers.ReLU(6)(layers.DepthwiseConv2D(3, padding="same")(wide))
    squeezed = layers.Conv2D(2, 1, activation="relu")(layers.GlobalAveragePooling2D(keepdims=True)(wide))
    x += layers.Conv2D(4, 1)(wide * layers.Conv2D(8, 1, activation="sigmoid")(squeezed))
    return layers.Dense(5, "softmax")(layers.Flatten()(layers.AveragePooling2D(3)(x)))


def u_net(x: Any) -> Any:
    skip = layers.LeakyReLU()(layers.GroupNormalization(2)(layers.Conv2D(4, 3, padding="same")(x)))
    low = layers.Conv2D(4, 2, dilation_rate=2)(layers.ZeroPadding2D(1)(layers.MaxPooling2D()(skip)))
    up = [layers.Conv2DTranspose(2, 2, 2)(low), layers.UpSampling2D(interpolation="bilinear")(low)]
    return layers.Conv2D(1, 1, activation="tanh")(layers.Concatenate()([*up, skip]))


def recurrent(x: Any) -> Any:
    return layers.GRU(4, unroll=True)(layers.LSTM(4, return_sequences=True, unroll=True)(layers.Conv1D(4, 2)(x)))


MODELS = {transformer: (2, 5, 8), mobile_block: (1, 6, 6, 4), u_net: (1, 8, 8, 2), recurrent: (2, 3, 4)}


def frozen(function: Callable[[Any], Any], shape: tuple[int, ...]) -> Any:
    return convert_variables_to_constants_v2(tf.function(function).get_concrete_function(tf.TensorSpec(shape)))


def with_gradient(model: Any) -> Callable[[Any], Any]:
    def gradient(x: Any) -> Any:
        with tf.GradientTape() as tape:
            tape.watch(x)
            loss = tf.reduce_mean(tf.square(model(x) - 1))
        return tape.gradient(loss, x)

    return gradient


def as_tfl(function: Any, python: Path, shape: tuple[int, ...] | None) -> str:
    """The model is quantized if there is a shape to calibrate it on."""
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function])
    if shape:
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: ([tf.random.uniform(shape, -4, 4)] for _ in range(8))
    model: bytes = converter.convert()
    return subprocess.run([python, "-c", TO_TEXT], input=model, stdout=subprocess.PIPE, check=True).stdout.decode()


def without_metadata(text: str) -> str:
    text = re.sub(r'^#loc.*\n| loc\([^()]*\)| \{device = ""\}', "", text, flags=re.MULTILINE)
    return re.sub(r"^module .*", "module {", text, flags=re.MULTILINE).strip() + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litert_python", type=Path)
    python = parser.parse_args().litert_python
    keras.utils.set_random_seed(0)
    texts: dict[str, list[str]] = {"tf": [], "xla": [], "litert": []}
    for build, shape in MODELS.items():
        x = keras.Input(batch_shape=shape)
        model = keras.Model(x, build(x))
        # Zeros and ones, which most weights start as, would be folded away.
        model.set_weights([weights + tf.random.uniform(weights.shape, 0.05, 0.3) for weights in model.get_weights()])
        texts["litert"] += [as_tfl(frozen(model, shape), python, calibration) for calibration in (None, shape)]
        training = frozen(with_gradient(model), shape)
        texts["tf"].append(tf.mlir.experimental.convert_function(training))
        compiled = tf.function(training, jit_compile=True)
        texts["xla"].append(compiled.experimental_get_compiler_ir(tf.zeros(shape))(stage="stablehlo"))
    for compiler, programs in texts.items():
        text = "// -----\n".join(without_metadata(program) for program in programs)
        (CORPORA / compiler / "models.programs").write_text(text)


if __name__ == "__main__":
    main()
