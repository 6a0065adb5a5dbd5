"""Prints the trial's figures as Markdown."""

import statistics
from collections import Counter

from calibrate import SIZES
from judge import RUNS_A_SIDE
from record import RERUN


def count(comparisons, test):
    return f"{sum(1 for each in comparisons if test(each))}/{len(comparisons)}"


def outcomes(*names):
    return lambda group: count(group, lambda each: each.outcome in names)


def intervals(group):
    given = [each for each in group if each.interval_holds is not None]
    return count(given, lambda each: each.interval_holds) if given else "none given"


def uses(runs):
    counts = Counter(runs).values()
    return f"{len(counts)}, used {min(counts)} to {max(counts)} times (mean {statistics.mean(counts):.1f})"


def size_achieved(size):
    def cell(group):
        group = [each for each in group if each.size == size]
        recorded = statistics.median(each.cpu_change for each in group)
        return f"{group[0].achieved:.1%} ({recorded:.1%})"
    return cell


KEYS = {
    "Set": lambda each: "held out" if each.program.held_out else "tuning",
    "Program": lambda each: each.program.name,
    "Load": lambda each: each.load,
    "Size": lambda each: f"{each.size}%" if each.size else RERUN,
    "Plant": lambda each: each.kind,
    "Runs a side": lambda each: str(len(each.base)),
}
GATE = {"Gate failed": lambda group: count(group, lambda each: each.status == 1)}
RERUN_COLUMNS = {
    "False alarms": outcomes("false alarm"),
    **GATE,
    "Cannot tell": lambda group: count(group, lambda each: each.verdict == "cannot tell"),
    "Interval holds 0": intervals,
}
PLANT_COLUMNS = {
    "Hits": outcomes("named", "allocator"),
    "Of them as allocator": lambda group: str(sum(each.outcome == "allocator" for each in group)),
    "Wrong culprit": outcomes("wrong"),
    **GATE,
    "Slower": lambda group: count(group, lambda each: each.verdict == "slower"),
    "Interval holds size": intervals,
}
OVERLAP_COLUMNS = {
    "Comparisons": lambda group: str(len(group)),
    "Reruns": lambda group: uses(run for each in group for run in each.base + each.new if not run.size),
    "Planted runs": lambda group: (
        uses(run for each in group for run in each.new) if group[0].size else ""),
}


def print_table(title, comparisons, keys, columns):
    ranks = {key: list(dict.fromkeys(map(KEYS[key], comparisons))) for key in keys}
    groups = {}
    for each in comparisons:
        groups.setdefault(tuple(KEYS[key](each) for key in keys), []).append(each)
    print(f"\n### {title}\n\n| {' | '.join([*keys, *columns])} |")
    print("|" + "---|" * len(keys) + "--:|" * len(columns))
    for names in sorted(groups, key=lambda names: [ranks[key].index(name) for key, name in zip(keys, names)]):
        print(f"| {' | '.join([*names, *(cell(groups[names]) for cell in columns.values())])} |")


def print_tables(comparisons):
    for runs in RUNS_A_SIDE:
        reruns = [each for each in comparisons if len(each.base) == runs and not each.size]
        planted = [each for each in comparisons if len(each.base) == runs and each.size]
        large = [each for each in planted if each.size >= 10]
        print(f"\n## {runs} run{'s' * (runs > 1)} a side")
        print_table("Reruns", reruns, ["Set", "Load"], RERUN_COLUMNS)
        print_table("Reruns by program", reruns, ["Program", "Load"], RERUN_COLUMNS)
        print_table("Regressions", planted, ["Set", "Load", "Size"], PLANT_COLUMNS)
        print_table("10% and above, by plant", large, ["Set", "Plant"], PLANT_COLUMNS)
        print_table("10% and above, by program", large, ["Program", "Load"], PLANT_COLUMNS)
    print("\n## The recordings")
    quiet = [each for each in comparisons if each.load == "quiet" and each.size]
    print_table("Sizes achieved, in alternating rounds (and in the quiet recordings' CPU time)", quiet,
                ["Program", "Plant"], {f"{size}%": size_achieved(size) for size in SIZES})
    print_table("Overlap: distinct recordings behind the comparisons", comparisons,
                ["Runs a side", "Size"], OVERLAP_COLUMNS)
    errors = sum(each.outcome == "error" for each in comparisons)
    print(f"\nprofview could not judge {errors} of {len(comparisons)} comparisons.")
