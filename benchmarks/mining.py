"""Run assoc_magic beside its peers, check that they agree, and print the figures as Markdown.

pip install ".[bench]"
python benchmarks/mining.py [--data FOLDER] [JOB ...]
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
import resources
import workloads
from features import features

FRAME_PEERS = ["mlxtend", "rusket"]
JOBS = [*peers.PYFIM_JOBS, *FRAME_PEERS, "memory", "scaling", "first-cell", "features"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time assoc_magic beside its peers.")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("ASSOC_MAGIC_DATA"),
        help="the folder of real data sets; without it, only the synthetic ones run",
    )
    parser.add_argument("--only", default="", help="run the workloads whose name holds this")
    arguments = parser.parse_args()
    jobs = arguments.jobs or JOBS
    if unknown := set(jobs) - set(JOBS):
        parser.error(f"unknown jobs: {', '.join(unknown)}")

    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        loads = workloads.real(arguments.data, scratch) if arguments.data else []
        loads = [
            load for load in loads + workloads.synthetic(scratch) if arguments.only in load.name
        ]
        if chosen := [job for job in peers.PYFIM_JOBS if job in jobs]:
            peers.against_pyfim(loads, chosen)
        if chosen := [job for job in FRAME_PEERS if job in jobs]:
            peers.against_frames(loads, chosen)
        if "memory" in jobs:
            resources.memory(loads, scratch)
        if "scaling" in jobs:
            resources.scaling(scratch)
        if "first-cell" in jobs:
            resources.first_cell(scratch)
        if "features" in jobs:
            features(scratch)


if __name__ == "__main__":
    main()
