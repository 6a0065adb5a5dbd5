"""Draws comparisons from the recordings, and asks profview about each."""

import csv
import itertools
import json
import os
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from calibrate import SIZES
from load import LOADS
from programs import KINDS, Program, call
from record import RERUN, length_for, plan_path, schedule

RUNS_A_SIDE = (3, 1)
RERUN_DRAWS = 30
DRAWS_A_PLANT = 6


@dataclass
class Comparison:
    program: Program
    load: str
    kind: str
    size: int
    achieved: float
    base: tuple
    new: tuple
    command: list = None
    status: int = None
    report: dict = None

    def ask(self, profview):
        self.command = [str(profview), "diff"]
        for option, runs in (("--base", self.base), ("--new", self.new)):
            for run in runs:
                self.command += [option, str(run.profile)]
        self.command += ["--format", "json", "--fail-above", "2"]
        done = subprocess.run(self.command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.status = done.returncode
        try:
            self.report = json.loads(done.stdout)
            self.report.pop("rows", None)
        except ValueError:
            self.report = {}

    @property
    def truth(self):
        return None if self.kind == RERUN else self.program.plants[self.kind].function

    @property
    def culprits(self):
        return self.report.get("culprits") or []

    @property
    def verdict(self):
        return self.report.get("verdict")

    @property
    def outcome(self):
        if self.status not in (0, 1) or not self.report:
            return "error"
        if self.kind == RERUN:
            alarmed = self.status == 1 or self.culprits or self.verdict in ("slower", "faster")
            return "false alarm" if alarmed else "calm"
        if not self.culprits:
            return "no culprit"
        if self.culprits[0]["name"] == self.truth:
            return "named"
        return "allocator" if self.culprits[0].get("allocator") == self.truth else "wrong"

    @property
    def interval_holds(self):
        """None where there is no interval."""
        interval = self.report.get("interval")
        return interval[0] <= self.achieved <= interval[1] if interval else None

    @property
    def cpu_change(self):
        base, new = (sum(float(run.receipt.read_text()) for run in side) for side in (self.base, self.new))
        return new / base - 1


def draw(work, program, load, seed):
    """No comparison is drawn twice, and no run is on both sides of one."""
    runs = schedule(work, program, load)
    if not all(run.receipt.exists() for run in runs):
        print(f"trial: left out, as its recording is incomplete: {program.name}, {load}", file=sys.stderr)
        return
    plants = json.loads(plan_path(work, program).read_text())["plants"]
    chance = random.Random(f"{seed} {program.name} {load}")

    def bases(size, count):
        reruns = [run for run in runs if (run.kind, run.length) == (RERUN, length_for(size))]
        return list(itertools.combinations(reruns, count))

    for count in RUNS_A_SIDE:
        pairs = [pair for pair in itertools.combinations(bases(0, count), 2) if not set(pair[0]) & set(pair[1])]
        for pair in chance.sample(pairs, RERUN_DRAWS):
            yield Comparison(program, load, RERUN, 0, 0, *chance.sample(pair, 2))
        for kind, size in itertools.product(KINDS, SIZES):
            planted = [run for run in runs if (run.kind, run.size) == (kind, size)]
            news = itertools.cycle(itertools.combinations(planted, count))
            for base, new in zip(chance.sample(bases(size, count), DRAWS_A_PLANT), news):
                yield Comparison(program, load, kind, size, plants[kind][str(size)]["achieved"], base, new)


def check_truths(comparisons, profview):
    """A plant that profview calls by another name, or takes for a library's, could never be hit."""
    largest = {each.truth: each.new[0].profile for each in comparisons if each.size == SIZES[-1]}
    for function, profile in largest.items():
        table = call([profview, "top", profile, "--format", "tsv", "-n", "0"]).splitlines()
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        if not any(row["name"] == function and row.get("origin", "own") == "own" for row in rows):
            print(f"trial: {function} is not an own function in {profile}", file=sys.stderr)


def judge(work, programs, profview, seed):
    comparisons = [each for program in programs for load in LOADS for each in draw(work, program, load, seed)]
    if not comparisons:
        sys.exit(f"trial: nothing is recorded in {work}")
    check_truths(comparisons, profview)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda each: each.ask(profview), comparisons))
    return comparisons


def write_tsv(comparisons, path):
    def fields(each):
        first = each.culprits[0] if each.culprits else {}
        low, high = each.report.get("interval") or (None, None)
        return {
            "program": each.program.name, "held_out": each.program.held_out, "load": each.load,
            "runs": len(each.base), "kind": each.kind, "size": each.size, "outcome": each.outcome,
            "status": each.status, "verdict": each.verdict, "achieved": f"{each.achieved:.4f}",
            "cpu_change": f"{each.cpu_change:.4f}", "low": low, "high": high, "truth": each.truth,
            "culprit": first.get("name"), "allocator": first.get("allocator"),
            "culprits": len(each.culprits), "command": shlex.join(each.command),
        }

    rows = [fields(each) for each in comparisons]
    with path.open("w") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
