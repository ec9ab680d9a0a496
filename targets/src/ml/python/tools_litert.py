"""Reads LiteRT's models, and runs its converter's passes."""

from typing import TYPE_CHECKING, Any

import flatbuffers
from litert_converter import schema_py_generated as schema
from litert_converter.mlir import ir, passmanager
from litert_converter.mlir._mlir_libs import model_utils_ext

if TYPE_CHECKING:
    # In a worker, this text follows that file's.
    from build_litert import CONTEXT  # noqa: TC004

HIDDEN = (schema.TensorType.RESOURCE, schema.TensorType.VARIANT, schema.TensorType.STRING)


def to_mlir(model: bytes) -> str:
    return str(model_utils_ext.flatbuffer_to_mlir(model, CONTEXT))


def read_model(file: bytes, _is_text: bool) -> dict[str, Any]:
    """Gives the model, and a copy in which every op's results are outputs, which even a delegate has to write."""
    if not schema.Model.ModelBufferHasIdentifier(file, 0):
        raise ValueError("this is not a LiteRT model")
    try:
        model = schema.ModelT.InitFromPackedBuf(file, 0)
    except Exception as error:
        raise ValueError("the model is damaged or cut short") from error
    for buffer in model.buffers:
        # A large model keeps its weights behind the flatbuffer.
        if buffer.offset > 1:
            buffer.data, buffer.offset, buffer.size = list(file[buffer.offset :][: buffer.size]), 0, 0
    graph = model.subgraphs[0]
    graph.name, model.signatureDefs = "main", None
    results = [index for operator in graph.operators or [] for index in operator.outputs]
    graph.outputs = [index for index in results if graph.tensors[index].type not in HIDDEN] or graph.outputs
    builder = flatbuffers.Builder(len(file))
    builder.Finish(model.Pack(builder), b"TFL3")
    exposed = bytes(builder.Output())
    names = [(graph.tensors[index].name or b"").decode(errors="replace") for index in graph.outputs]
    return {"whole": to_mlir(file), "exposed": to_mlir(exposed), "names": names, "files": [file, exposed]}


def run_passes(text: str, pipeline: str) -> list[str]:
    with CONTEXT:
        manager = passmanager.PassManager()
        manager.add(pipeline)
        module = ir.Module.parse(text)
        before = str(module)
        manager.run(module.operation)
        return [before, str(module)]
