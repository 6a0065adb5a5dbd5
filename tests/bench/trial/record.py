"""Records every run that the folder still lacks."""

import json
import random
import sys
import time
from pathlib import Path
from typing import NamedTuple

from calibrate import SIZES, calibrate
from load import LOADS
from programs import KINDS

PASSES = 3
RERUN = "rerun"
# Runs with the largest plant do less work, to end as soon as the others, so they have their own reruns.
BRIEF = (100 + SIZES[-2]) / (100 + SIZES[-1])
RERUNS_A_PASS = {1: 3, BRIEF: 2}


class Run(NamedTuple):
    kind: str
    size: int
    length: float
    profile: Path

    @property
    def receipt(self):
        """Holds the run's CPU seconds. It is written last, so it also says that the run is whole."""
        return self.profile.with_name(self.profile.name + ".seconds")


def length_for(size):
    return BRIEF if size == SIZES[-1] else 1


def schedule(work, program, load):
    """Each pass has every plant once and some reruns, shuffled, so that drift favours none."""
    order = random.Random(f"{program.name} {load}")
    runs = []
    for _ in range(PASSES):
        batch = [(kind, size, length_for(size)) for kind in KINDS for size in SIZES]
        batch += [(RERUN, 0, length) for length, count in RERUNS_A_PASS.items() for _ in range(count)]
        order.shuffle(batch)
        for kind, size, length in batch:
            name = f"{len(runs):02}-{kind}{size or ''}{program.suffix}"
            runs.append(Run(kind, size, length, work / program.name / load / name))
    return runs


def plan_path(work, program):
    return work / program.name / "plan.json"


def write_whole(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(path.name + ".part")
    part.write_text(text)
    part.replace(path)


def record_run(program, plan, run):
    run.profile.parent.mkdir(exist_ok=True)
    if run.kind == RERUN:
        kind, rate = KINDS[0], 0
    else:
        kind, rate = run.kind, plan["plants"][run.kind][str(run.size)]["rate"]
    rates = [rate] * round(plan["rounds"] * run.length)
    write_whole(run.receipt, f"{sum(program.record(kind, rates, run.profile)):.4f}\n")


def record(work, programs, length):
    start = time.monotonic()

    def announce(step):
        print("trial: %2d:%02d %s" % (*divmod(time.monotonic() - start, 60), step), file=sys.stderr)

    # All are built first, so that one that cannot be fails at once.
    new = [program for program in programs if not plan_path(work, program).exists()]
    for program in new:
        announce(f"building {program.name}")
        program.build()
    for program in new:
        announce(f"calibrating {program.name}")
        write_whole(plan_path(work, program), json.dumps(calibrate(program, length), indent=1))
    for load, machine in LOADS.items():
        for program in programs:
            missing = [run for run in schedule(work, program, load) if not run.receipt.exists()]
            if not missing:
                continue
            announce(f"recording {len(missing)} runs of {program.name}, {load}")
            plan = json.loads(plan_path(work, program).read_text())
            with machine():
                for run in missing:
                    record_run(program, plan, run)
    announce(f"the recordings are in {work}")
