"""Plants a fault inside XLA or LiteRT's converter, as the `sitecustomize` of its Python.

The file `spoiled` beside this one has a pattern for names of ops. Each result of such an op is doubled. If the word
`thrice` follows the pattern, it is tripled.
"""

import importlib.util
import itertools
import re
from pathlib import Path

PATTERN, *HOW = Path(__file__).with_name("spoiled").read_text().split()

if importlib.util.find_spec("litert_converter"):
    from litert_converter.mlir import ir
else:
    from jaxlib.mlir import ir

ADDS = {"stablehlo": "stablehlo.add", "chlo": "stablehlo.add", "tf": "tf.AddV2", "tfl": "tfl.add"}
parse = ir.Module.parse


def spoil(op, following):
    name = ADDS[op.name.split(".")[0]]
    attributes = {"fused_activation_function": ir.StringAttr.get("NONE")} if name == "tfl.add" else {}
    for result in op.results:
        if not re.search(r"[<x](f32|i32)>$", str(result.type)):
            continue
        uses, total = [(use.owner, use.operand_number) for use in result.uses], result
        for _ in range(1 + len(HOW)):
            total = ir.Operation.create(
                name, [result.type], [total, result], attributes, loc=op.location, ip=ir.InsertionPoint(following)
            ).results[0]
        for owner, position in uses:
            owner.operands[position] = total


def parse_and_spoil(*arguments, **options):
    module = parse(*arguments, **options)
    with module.context:
        for function in module.body.operations:
            ops = [op.operation for region in function.regions for block in region.blocks for op in block.operations]
            for op, following in itertools.pairwise(ops):
                if re.fullmatch(PATTERN, op.name) and op.name.split(".")[0] in ADDS and len(op.operands) > 0:
                    spoil(op, following)
    return module


ir.Module.parse = staticmethod(parse_and_spoil)
