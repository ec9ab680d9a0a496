"""Answers Lockstep's requests with the functions of the driver that follows this text.

A message is its length and then JSON. A request names a function and gives its arguments. A function that returns a
function leaves it behind under the name `call`.
"""

import json
import os
import sys
from typing import Any

# The pipes are moved before any library is loaded, so that what one prints or reads cannot touch them.
REQUESTS, REPLIES = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)

# A file in the user's folder must not be taken for a package.
sys.path = [folder for folder in sys.path if folder]

GREETING = b"\0lockstep\0"
MAX_LOG = 1 << 16


def decode(value: dict[str, Any]) -> Any:
    import ml_dtypes  # noqa: F401 (It names the narrow types.)
    import numpy

    if "hex" not in value:
        return value
    data = bytes.fromhex(value["hex"])
    return numpy.frombuffer(data, value["dtype"]).reshape(value["shape"]).copy() if "dtype" in value else data


def encode(value: Any) -> dict[str, Any]:
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    return {"dtype": value.dtype.name, "shape": value.shape, "hex": value.tobytes().hex()}


def answer(functions: dict[str, Any], name: str, arguments: list[Any]) -> dict[str, Any]:
    # Standard error is a file, which holds only what the current request has printed.
    os.ftruncate(2, 0)
    os.lseek(2, 0, os.SEEK_SET)
    try:
        result = functions[name](*arguments)
    except Exception as error:  # noqa: BLE001 (Lockstep sorts the errors.)
        log = os.pread(2, MAX_LOG, 0).decode(errors="replace")
        return {"Err": {"error": f"{type(error).__name__}: {error}", "log": log}}
    if callable(result):
        functions["call"], result = result, None
    return {"Ok": result}


def serve(functions: dict[str, Any]) -> None:
    REPLIES.write(GREETING)
    REPLIES.flush()
    while length := int.from_bytes(REQUESTS.read(8), "little"):
        name, arguments = json.loads(REQUESTS.read(length), object_hook=decode)
        reply = json.dumps(answer(functions, name, arguments), default=encode).encode()
        REPLIES.write(len(reply).to_bytes(8, "little"))
        REPLIES.write(reply)
        REPLIES.flush()
