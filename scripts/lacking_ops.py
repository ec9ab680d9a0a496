#!/usr/bin/env python3
"""Writes the lists in src/vocabularies from the sweep.json files of whole sweeps.

A compiler has an op for a type if some target of it gave results. Compilers that are in no file keep their lists.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

LISTS = Path(__file__).resolve().parent.parent / "src" / "vocabularies"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweeps", nargs="+", type=Path)
    types: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for sweep in parser.parse_args().sweeps:
        for row in json.loads(sweep.read_text())["rows"]:
            if row["checks"]:
                types[row["target"].split("/")[0]][row["op"]].add(row["type"])
    for compiler, ops in types.items():
        if (path := LISTS / f"{compiler}.txt").exists():
            path.write_text("".join(f"{op} {' '.join(sorted(ops[op]))}\n" for op in sorted(ops)))


if __name__ == "__main__":
    main()
