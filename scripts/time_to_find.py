#!/usr/bin/env python3
"""Times a blind campaign: how long until it reports each of some known issues.

The list of known issues only names what is found; it plays no part in generation.
Arguments after `--` go to `lockstep fuzz`. Exits 1 if too few are found.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def cpu_seconds(pid: int) -> tuple[float, float]:
    """The CPU time of a process itself, and of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system, children_user, children_system = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15])
    return user + system, children_user + children_system


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lockstep", default="target/release/lockstep", help="the executable")
    parser.add_argument("--issues", required=True, help="IDs from corpora/known.toml, separated by commas")
    parser.add_argument("--enough", type=int, help="stop after this many of them (default: all)")
    parser.add_argument("--out", help="keep the run in this folder")
    parser.add_argument("fuzz", nargs="*")
    arguments = parser.parse_args()
    wanted = set(arguments.issues.split(","))
    allowed_missing = len(wanted) - (arguments.enough or len(wanted))

    with tempfile.TemporaryDirectory() as scratch:
        command = [arguments.lockstep, "fuzz", "--json", "--out", arguments.out or scratch, *arguments.fuzz]
        started = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as campaign:
            for line in campaign.stdout or ():
                record = json.loads(line)
                if record.get("id") not in wanted:
                    continue
                wanted.remove(record["id"])
                own, tools = cpu_seconds(campaign.pid)
                print(
                    f"{record['id']:30} {record['target']:24} {time.monotonic() - started:5.0f} s"
                    f" {own + tools:5.0f} CPU s, {own / (own + tools):.0%} of them Lockstep's own",
                    flush=True,
                )
                if len(wanted) == allowed_missing:
                    campaign.send_signal(signal.SIGINT)
    for missing in sorted(wanted):
        print(f"{missing:30} not found")
    return int(len(wanted) > allowed_missing)


if __name__ == "__main__":
    sys.exit(main())
