#!/usr/bin/env python3
"""Times a blind campaign: how long until it reports each of some known issues.

The list of known issues only names what is found; it plays no part in generation.
Arguments after `--` go to `lockstep fuzz`. Exits 1 if too few are found.
"""

import argparse
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """The CPU time of a process and of its descendants, whether they have ended or not."""
    parents, ticks = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields, process = path.read_text().rpartition(")")[2].split(), int(path.parent.name)
            parents[process], ticks[process] = int(fields[1]), sum(map(int, fields[11:15]))
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return sum(ticks.get(member, 0) for member in family) / os.sysconf("SC_CLK_TCK")


def stop_at(limit: float, campaign: subprocess.Popen[str]) -> None:
    while campaign.poll() is None and cpu_seconds(campaign.pid) < limit:
        time.sleep(1)
    campaign.send_signal(signal.SIGINT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lockstep", default="target/release/lockstep", help="the executable")
    parser.add_argument("--issues", required=True, help="IDs of known issues, or passes to blame, separated by commas")
    parser.add_argument("--enough", type=int, help="stop after this many of them (default: all)")
    parser.add_argument("--limit", type=float, help="stop after this many CPU seconds")
    parser.add_argument("--out", help="keep the run in this folder")
    parser.add_argument("fuzz", nargs="*")
    arguments = parser.parse_args()
    wanted = set(arguments.issues.split(","))
    allowed_missing = len(wanted) - (arguments.enough or len(wanted))

    with tempfile.TemporaryDirectory() as scratch:
        command = [arguments.lockstep, "fuzz", "--json", "--out", arguments.out or scratch, *arguments.fuzz]
        started = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as campaign:
            if arguments.limit is not None:
                threading.Thread(target=stop_at, args=(arguments.limit, campaign), daemon=True).start()
            for line in campaign.stdout or ():
                record = json.loads(line)
                names = [record.get("id"), record.get("cured_without"), record.get("blame", {}).get("pass")]
                if wanted.isdisjoint(names):
                    continue
                wanted.difference_update(names)
                print(
                    f"{record['id']:30} {record['target']:24} {time.monotonic() - started:5.0f} s"
                    f" {cpu_seconds(campaign.pid):5.0f} CPU s",
                    flush=True,
                )
                if len(wanted) <= allowed_missing:
                    campaign.send_signal(signal.SIGINT)
    for missing in sorted(wanted):
        print(f"{missing:30} not found")
    return int(len(wanted) > allowed_missing)


if __name__ == "__main__":
    sys.exit(main())
