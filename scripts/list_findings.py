#!/usr/bin/env python3
"""Writes the tables of docs/findings.md from run folders, which have a finding for each known issue that they met.

The row of an issue that they did not meet stays as it is. Each reproducer in Go, LLVM IR or Python is run, to confirm
the finding without Lockstep. `go` and `lockstep` must be on the PATH.
"""

import argparse
import functools
import json
import os
import re
import shlex
import subprocess
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE, MARK = ROOT / "docs/findings.md", "<!-- scripts/list_findings.py writes the rest. -->\n"
COMPILERS = {
    "go": "Go",
    "llvm": "LLVM",
    "cranelift": "Cranelift",
    "wasmtime": "Wasmtime",
    "tf": "TensorFlow",
    "litert": "LiteRT",
    "xla": "XLA",
    "iree": "IREE",
}
HEADING = (
    "| Defect | Versions | Targets | Program | Input | Got | Want | Reproducer | Upstream |\n" + "|---" * 9 + "|\n"
)

Json = dict[str, Any]


def code(text: str, width: int) -> str:
    short = text if len(text) <= width else text[: width - 1] + "…"
    return "`" + short.replace("|", "\\|").replace("`", "'") + "`" if text else ""


def one_line(finding: Json) -> str:
    """The program as one expression without attributes, or the ops that it needs if it has regions or calls."""
    signature, *lines = [line for line in finding["case"].splitlines() if "%" in line]
    parameters = re.findall(r"(%\w+): (\w+(?:<[^%]*>)?)", signature.partition("->")[0])
    terms = {name: letter for (name, _), letter in zip(parameters, "xyzuvwabcdefgh")}
    for line in lines:
        op = re.match(r'\s*(%\w+) = "?\w+\.(\w+)"?(.*)', line)
        if line.split()[0] == "return" and finding["case"].count("func.func") == 1:
            types = ", ".join(dict.fromkeys(re.sub(r"^tensor<(\d+x)*(.*)>$", r"\2", ty) for _, ty in parameters))
            types = re.sub(r"!quant.uniform<(\w+)[^>]*>", r"q\1", types)
            return ", ".join(terms.get(name, "…") for name in re.findall(r"%\w+", line)) + f" on {types}" * bool(types)
        if not op or line.endswith("{"):
            break
        constant = re.search(r"dense<(.*?)> :", op[3]) or re.match(r" ([^ %]+)", op[3])
        predicate = re.match(r" (\w+),", op[3])
        operands = ", ".join(terms.get(name, "…") for name in re.findall(r"%\w+", op[3]))
        is_constant = constant and "const" in op[2].lower() and not operands
        terms[op[1]] = (
            constant[1] if constant and is_constant else f"{predicate[1] if predicate else op[2]}({operands})"
        )
    return " ".join(op.partition(".")[2] for op in finding["cause"] if "." in op)


def shows(finding: Json, status: int, output: str) -> bool:
    """Whether a reproducer failed in the finding's own way, and not for lack of a package or by an error of its own."""
    if finding["verdict"] == "crash":
        return status < 0 or status > 128 or re.search("internal compiler error|Error code: -", output) is not None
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
    home = environment("llvm")
    linkers = ":".join(map(str, home.glob("../../lld/*/bin")))
    own = os.environ | {"PATH": f"{home}/bin:{linkers}:{os.environ['PATH']}"}
    steps = finding["reproducer"]["command"].split(" && ")
    for step in steps:
        command = ["timeout", "20", *shlex.split(step)]
        status = subprocess.run(command, cwd=folder, env=own, capture_output=True, check=False).returncode
        if status != 0:
            break
    is_wrong = finding["verdict"] in ("mismatch", "inaccurate")
    if not (status == 1 and step == steps[-1] if is_wrong else status != 0):
        return "does not show it"
    return "fails under qemu" if "qemu" in step else "fails"


def confirm(folder: Path, finding: Json) -> str:
    reproducer = finding.get("reproducer") or {}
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


def case_link(issue: Json, compiler: str) -> str:
    """A defect that compilers share may have its case with only one of them."""
    owners = [case.parent.name for case in sorted(ROOT.glob(f"corpora/*/{issue['id']}.mlir"))]
    return f"[{issue['id']}](../corpora/{compiler if compiler in owners else owners[0]}/{issue['id']}.mlir)"


def without_link(name: str) -> str:
    """Only the page knows whether anyone has searched, so a new row says that nobody has."""
    rows = (line for line in PAGE.read_text().splitlines() if line.startswith(f"| [{name}]("))
    return "no report found" if next(rows, "").endswith("| no report found |") else "not searched"


def upstream_link(issue: Json) -> str:
    link = issue.get("link")
    return f"[{link.rpartition('/')[2].partition('#')[0]}]({link})" if link else without_link(issue["id"])


def elsewhere(entries: list[list[Json]]) -> str:
    """The table of the issues that no run met, from the entries of each."""
    text = "\n## On other releases and processors\n\n| Defect | Fixed in | Upstream |\n|---|---|---|\n"
    for own in entries:
        fixes = dict.fromkeys(f"{COMPILERS[it['compiler']]} {it['fixed_in']}" for it in own if "fixed_in" in it)
        text += f"| {case_link(own[0], own[0]['compiler'])} | {', '.join(fixes)} | {upstream_link(own[0])} |\n"
    return text


def row(issue: Json, folder: Path, finding: Json) -> str:
    def shown(field: str) -> str:
        return code(", ".join(value["value"] for value in finding.get(field, [])), 40)

    compiler = finding["target"].split("/")[0]
    version = finding["compiler_version"].split()[0]
    targets = ", ".join(dict.fromkeys(target.split("/")[1 + (compiler == "tf")] for target in finding["failing"]))
    cells = [
        case_link(issue, compiler),
        f"{issue['since']} to {version}" if "since" in issue else version,
        targets,
        code(one_line(finding), 80),
        shown("input"),
        shown("actual") or finding["verdict"],
        shown("expected"),
        confirm(folder, finding) + ("; rule blamed" if finding.get("blame", {}).get("rules") else ""),
        upstream_link(issue),
    ]
    return f"| {' | '.join(cells)} |\n"


def earlier_row(name: str) -> tuple[str, str] | None:
    """The compiler in whose table the page has an issue, and its row there."""
    for compiler, title in COMPILERS.items():
        table = PAGE.read_text().partition(f"\n## {title}\n")[2].partition("\n## ")[0]
        for line in table.splitlines(keepends=True):
            if line.startswith(f"| [{name}]("):
                return compiler, line
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    runs, rows = parser.parse_args().runs, dict.fromkeys(COMPILERS, "")
    entries: dict[str, list[Json]] = {}
    for path in sorted(ROOT.glob("corpora/*/known.toml")):
        for entry in tomllib.loads(path.read_text())["issue"]:
            entries.setdefault(entry["id"], []).append(entry | {"compiler": path.parent.name})
    for name, own in entries.items():
        if folder := next((it for run in runs if (it := run / "findings" / name).exists()), None):
            finding = json.loads((folder / "finding.json").read_text())
            rows[finding["target"].split("/")[0]] += row(own[0], folder, finding)
        elif earlier := earlier_row(name):
            rows[earlier[0]] += earlier[1]
    introduction = PAGE.read_text().partition(MARK)[0]
    tables = "".join(f"\n## {title}\n\n{HEADING}{rows[compiler]}" for compiler, title in COMPILERS.items())
    unmet = [own for name, own in entries.items() if f"| [{name}](" not in tables]
    PAGE.write_text(introduction + MARK + tables + elsewhere(unmet))


if __name__ == "__main__":
    main()
