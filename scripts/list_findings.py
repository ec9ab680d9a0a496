#!/usr/bin/env python3
"""Writes the tables of docs/findings.md from run folders, which have a finding for each known issue that they met.

The row of an issue that they did not meet stays as it is, until the issue gets a `fixed_in`. Each reproducer is run.
`lockstep` must be on the PATH, and so must the `go`, `opt`, `llc`, `wasmtime` and `clif-util-ISA` that the runs tested.
"""

import argparse
import functools
import json
import os
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from reproducers import Json, confirm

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
RANKS = {
    "ordinary": "Wrong on ordinary inputs",
    "crash": "Crashes, hangs and refusals",
    "special": "Wrong only on special values or rare types",
    "accuracy": "Accuracy",
}
COLUMNS = ["Defect", "Compiler", "First bad", "Targets", "Program", "Input", "Got", "Want", "Reproducer", "Upstream"]
VALUE_WIDTH = 40


@dataclass
class Row:
    rank: str
    cells: list[str]

    def is_of(self, title: str) -> bool:
        return self.cells[1].split()[0] == title

    def is_confirmed_and_unreported(self) -> bool:
        return self.cells[-2].startswith("fails") and self.cells[-1] == "no report found"


def table(columns: list[str], rows: list[list[str]]) -> str:
    head, *lines = (f"| {' | '.join(cells)} |\n" for cells in [columns, *rows])
    return head + "|---" * len(columns) + "|\n" + "".join(lines)


def code(text: str, width: int) -> str:
    short = text if len(text) <= width else text[: width - 1] + "…"
    return "`" + short.replace("|", "\\|").replace("`", "'") + "`" if text else ""


def one_line(finding: Json) -> str:
    """The program as one expression without attributes, or the ops that it needs if it has regions, calls or memory."""
    signature, *lines = [line for line in finding["case"].splitlines() if "%" in line]
    parameters = re.findall(r"(%\w+): (\w+(?:<[^%]*>)?)", signature.partition("->")[0])
    terms = {name: letter for (name, _), letter in zip(parameters, "xyzuvwabcdefgh")}
    for line in lines:
        op = re.match(r'\s*(%\w+) = "?\w+\.(\w+)"?(.*)', line)
        if line.split()[0] == "return" and finding["case"].count("func.func") == 1 and "memref" not in finding["case"]:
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


def case_link(issue: Json, compiler: str) -> str:
    """A defect that compilers share may have its case with only one of them."""
    owners = [case.parent.name for case in sorted(ROOT.glob(f"corpora/*/{issue['id']}.mlir"))]
    return f"[{issue['id']}](../corpora/{compiler if compiler in owners else owners[0]}/{issue['id']}.mlir)"


@functools.cache
def earlier_rows() -> dict[str, tuple[str, list[str]]]:
    """The heading and the cells of each row that the page has now, by the ID of its issue."""
    rows = {}
    for section in PAGE.read_text().split("\n## "):
        heading, *lines = section.splitlines()
        for line in lines:
            if name := re.match(r"\| \[(.*?)\]\(", line):
                rows[name[1]] = heading, line[2:-2].split(" | ")
    return rows


def upstream(issue: Json) -> str:
    if link := issue.get("link"):
        return f"[{link.rpartition('/')[2].partition('#')[0]}]({link})"
    # Only the page knows whether anyone has searched, so a new row says that nobody has.
    _, cells = earlier_rows().get(issue["id"], ("", []))
    return "no report found" if cells[-1:] == ["no report found"] else "not searched"


def first_bad(issue: Json, finding: Json) -> str:
    """Bisection takes long, so the page keeps what an earlier one found."""
    if releases := finding.get("releases"):
        bad, good = releases["first_bad"], releases.get("last_good")
        return f"{bad}, after {good.split()[-1]}" if good else f"{bad} or earlier"
    _, cells = earlier_rows().get(issue["id"], ("", []))
    return cells[COLUMNS.index("First bad")] if len(cells) == len(COLUMNS) else "not bisected"


def differs_in_shape(finding: Json) -> bool:
    pairs = zip(finding.get("actual", []), finding.get("expected", []))
    return any(got["type"] != want["type"] and "trap" not in (got["type"], want["type"]) for got, want in pairs)


def joined(finding: Json, field: str, part: str) -> str:
    return ", ".join(value.get(part, value["value"]) for value in finding.get(field, []))


def got_and_want(finding: Json) -> list[str]:
    """Both start at the element that differs, if the cell would end before it. Two NaNs are told apart by their bits."""
    part = "type" if differs_in_shape(finding) else "value"
    if "actual" in finding and joined(finding, "actual", part) == joined(finding, "expected", part):
        part = "hex"
    texts = [joined(finding, field, part) for field in ("actual", "expected")]
    alike = os.path.commonprefix(texts)
    skipped = len(alike.rpartition(" ")[0]) if len(alike) >= VALUE_WIDTH // 2 else 0
    return [code("…" * bool(skipped) + text[skipped:], VALUE_WIDTH) for text in texts]


def fresh_row(issue: Json, folder: Path) -> Row:
    finding = json.loads((folder / "finding.json").read_text())
    got, want = got_and_want(finding)
    compiler = finding["target"].split("/")[0]
    cells = [
        case_link(issue, compiler),
        f"{COMPILERS[compiler]} {finding['compiler_version'].split()[0]}",
        first_bad(issue, finding),
        ", ".join(dict.fromkeys(target.split("/")[1 + (compiler == "tf")] for target in finding["failing"])),
        code(one_line(finding), 80),
        code(joined(finding, "input", "value"), VALUE_WIDTH),
        got or finding["verdict"],
        want,
        confirm(folder, finding) + ("; rule blamed" if finding.get("blame", {}).get("rules") else ""),
        upstream(issue),
    ]
    return Row(finding["rank"], cells)


def earlier_row(issue: Json) -> Row | None:
    heading, cells = earlier_rows().get(issue["id"], ("", []))
    return next((Row(rank, [*cells[:-1], upstream(issue)]) for rank, title in RANKS.items() if title == heading), None)


def counts(rows: list[Row]) -> str:
    def line(title: str, own: list[Row]) -> list[str]:
        ranks = ([row for row in own if row.rank == rank] for rank in RANKS)
        return [title, *(f"{sum(map(Row.is_confirmed_and_unreported, it))} of {len(it)}" for it in ranks)]

    lines = [line(title, [row for row in rows if row.is_of(title)]) for title in COMPILERS.values()]
    return table(["Compiler", *RANKS.values()], [*lines, line("All", rows)])


def unmet_row(entries: list[Json]) -> list[str]:
    fixes = dict.fromkeys(f"{COMPILERS[it['compiler']]} {it['fixed_in']}" for it in entries if "fixed_in" in it)
    return [case_link(entries[0], entries[0]["compiler"]), ", ".join(fixes), upstream(entries[0])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", type=Path)
    runs = parser.parse_args().runs
    issues: dict[str, list[Json]] = {}
    for compiler in COMPILERS:
        for entry in tomllib.loads((ROOT / "corpora" / compiler / "known.toml").read_text())["issue"]:
            issues.setdefault(entry["id"], []).append(entry | {"compiler": compiler})
    rows, unmet = [], []
    for name, entries in issues.items():
        # A defect that XLA has fixed is fixed, even while TensorFlow embeds an older XLA.
        own = (entry for entry in entries if entry["compiler"] == entries[-1]["compiler"])
        live = next((entry for entry in own if "fixed_in" not in entry), None)
        folder = next((it for run in runs if (it := run / "findings" / name).exists()), None)
        is_of_the_emulator = name.startswith("qemu-")
        if row := live and not is_of_the_emulator and (fresh_row(live, folder) if folder else earlier_row(live)):
            rows.append(row)
        else:
            unmet.append(unmet_row(entries))
    page = PAGE.read_text().partition(MARK)[0] + MARK + "\n" + counts(rows)
    for rank, title in RANKS.items():
        page += f"\n## {title}\n\n" + table(COLUMNS, [row.cells for row in rows if row.rank == rank])
    page += "\n## Fixed in a later release, or only on other processors and emulators\n\n"
    PAGE.write_text(page + table(["Defect", "Fixed in", "Upstream"], unmet))


if __name__ == "__main__":
    main()
