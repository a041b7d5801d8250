"""Run assoc_magic beside its peers, check that they agree, and print the figures as Markdown.

pip install ".[bench]"
python benchmarks/mining.py [--data FOLDER] [JOB ...]
"""

import argparse
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
import questions
import resources
import workloads
from features import features
from first_use import first_use

FRAME_PEERS = ["mlxtend", "rusket"]
ON_WORKLOADS = [*peers.PYFIM_JOBS, *FRAME_PEERS, "memory"]
ON_REAL_DATA = {
    "pairs": questions.pair_rules,
    "one-item": questions.one_item,
    "cores": questions.cores,
    "hopeless": questions.hopeless,
}
JOBS = [*ON_WORKLOADS, *ON_REAL_DATA, "scaling", "first-use", "features"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time assoc_magic beside its peers.")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("ASSOC_MAGIC_DATA"),
        help="the folder of real data sets; without it, only the synthetic ones run",
    )
    parser.add_argument(
        "--only", default="", help="run the workloads whose name matches this regex"
    )
    arguments = parser.parse_args()
    jobs = arguments.jobs or JOBS
    if unknown := set(jobs) - set(JOBS):
        parser.error(f"unknown jobs: {', '.join(unknown)}")

    os.environ["ASSOC_MAGIC_KERNELS"] = "compiled"  # only first-use is about compiling
    with TemporaryDirectory() as folder:
        _run(jobs, arguments.data, Path(folder), arguments.only)


def _run(jobs: list[str], data: Path | None, scratch: Path, only: str) -> None:
    if set(jobs) & set(ON_WORKLOADS):
        loads = (workloads.real(data, scratch, only) if data else []) + workloads.synthetic(scratch)
        loads = [load for load in loads if re.search(only, load.name)]
        if chosen := [job for job in peers.PYFIM_JOBS if job in jobs]:
            peers.against_pyfim(loads, chosen)
        if chosen := [job for job in FRAME_PEERS if job in jobs]:
            peers.against_frames(loads, chosen)
        if "memory" in jobs:
            resources.memory(loads, scratch)
    for job, run in ON_REAL_DATA.items():
        if data and job in jobs:
            run(data, only)
    if "scaling" in jobs:
        resources.scaling(scratch)
    if "first-use" in jobs:
        first_use(data, scratch, only)
    if "features" in jobs:
        features(scratch)


if __name__ == "__main__":
    main()
