"""Runs a finding's reproducer, to confirm it without Lockstep."""

import functools
import os
import platform
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def shows(finding: Json, status: int, output: str) -> bool:
    """Whether a reproducer failed in the finding's own way, and not for lack of a package or by an error of its own."""
    if finding["verdict"] == "crash":
        signs = r"internal compiler error|Error code: -|\[signal SIG"
        return status < 0 or status > 128 or re.search(signs, output) is not None
    if finding["verdict"] == "rejected":
        words = re.findall(r"[A-Za-z_]{4,}", finding["message"].splitlines()[0].split(": ", 2)[-1])
        return status != 0 and sum(word in output for word in words) >= 0.75 * len(words)
    # Where they trap, LiteRT raises an error and Go panics.
    sign = "Error|^panic: " if finding["actual"][0]["type"] == "trap" else "^WRONG"
    return status != 0 and re.search(f"{sign}|^(AssertionError: )?got .* want ", output, re.MULTILINE) is not None


@functools.cache
def environment(compiler: str) -> Path:
    return Path(
        subprocess.run(["lockstep", "setup", compiler], capture_output=True, text=True, check=True).stdout.strip()
    )


def variables(compiler: str, script: str) -> dict[str, str]:
    """Makes `python3` one that has what a script imports. A script for LiteRT may need TensorFlow too."""
    home = environment("tf" if "import tensorflow" in script else compiler)
    packages = next(environment(compiler).glob("lib/*/site-packages"))
    offline = {"TPU_SKIP_MDS_QUERY": "1", "NO_GCE_CHECK": "true"}
    return offline | {"PATH": f"{home}/bin:{os.environ['PATH']}", "PYTHONPATH": str(packages)}


def confirm_with_llvm(folder: Path, finding: Json) -> str:
    """Its last command exits with 1 on a wrong result, so those before it must succeed."""
    linkers = ":".join(map(str, environment("llvm").glob("../../lld/*/bin")))
    own = os.environ | {"PATH": f"{os.environ['PATH']}:{linkers}"}
    steps = finding["reproducer"]["command"].split(" && ")
    for step in steps:
        words = shlex.split(step)
        if not words[0].startswith("./") and not shutil.which(words[0], path=own["PATH"]):
            return "not run"
        status = subprocess.run(
            ["timeout", "20", *words], cwd=folder, env=own, capture_output=True, check=False
        ).returncode
        if status != 0:
            break
    is_wrong = finding["verdict"] in ("mismatch", "inaccurate")
    if not (status == 1 and step == steps[-1] if is_wrong else status != 0):
        return "does not show it"
    return "fails under qemu" if "qemu" in step else "fails"


def confirm_with_test_runner(folder: Path, finding: Json) -> str:
    """A file test runs only on its own ISA, so `clif-util-ISA` stands for a build for that one, under qemu if need be."""
    arch = finding["target"].split("/")[1]
    tool, *arguments = shlex.split(finding["reproducer"]["command"], comments=True)
    program = shutil.which(f"{tool}-{arch}" if tool == "clif-util" else tool)
    if not program:
        return "not run"
    run = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    signs = {"rejected": "[Vv]erifier|failed to satisfy", "crash": "panicked at"}
    sign = signs.get(finding["verdict"], "Failed test: run|expected")
    is_killed = run.returncode < 0 and finding["verdict"] == "crash"
    if not (is_killed or run.returncode != 0 and re.search(sign, run.stdout + run.stderr)):
        return "does not show it"
    return "fails under qemu" if arch != platform.machine() and finding["verdict"] == "mismatch" else "fails"


def confirm(folder: Path, finding: Json) -> str:
    reproducer = finding.get("reproducer") or {}
    if reproducer.get("file_name") in ("case.clif", "case.wast"):
        return confirm_with_test_runner(folder, finding)
    if reproducer.get("file_name") == "case.ll":
        return confirm_with_llvm(folder, finding)
    is_native_script = reproducer.get("file_name") == "reproduce.py" and "/aarch64" not in finding["target"]
    if not is_native_script and reproducer.get("file_name") != "main.go":
        return "not run"
    own = variables(finding["target"].split("/")[0], reproducer["text"]) if is_native_script else {}
    command = ["sh", "-c", reproducer["command"]]
    run = subprocess.run(command, cwd=folder, env=os.environ | own, capture_output=True, text=True, check=False)
    if not shows(finding, run.returncode, run.stdout + run.stderr):
        return "does not show it"
    return "fails under qemu" if "qemu" in reproducer["command"] else "fails"
