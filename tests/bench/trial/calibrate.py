"""Finds how many rounds fill a run, and the rate at which each plant costs each size."""

import random
import statistics
import sys

from programs import KINDS

SIZES = (5, 10, 50)
TURNS_A_RUN = 120
CORRECTIONS = 3


def count_rounds(program, seconds):
    rounds = 20
    for _ in range(2):  # a JIT's first rounds are slow, so the first guess is short
        times = program.run(KINDS[0], [0] * rounds)
        steady = statistics.median(times[rounds // 2:])
        rounds = max(20, rounds + round((seconds - sum(times)) / steady))
    return rounds


def measure(program, kind, rates, rounds, runs):
    """Returns the fraction that each rate adds, from as much work as so many runs of so many rounds.

    The rates take turns within one process, so that a change in the machine's speed meets them all.
    A turn is long enough to pay for most of its own garbage.
    """
    order = random.Random(1)
    choices = [0, *rates]
    turn = max(1, rounds // TURNS_A_RUN)
    cycles = [order.sample(choices, len(choices))
              for _ in range(max(6, int(rounds * runs / turn / len(choices))))]
    times = iter(program.run(kind, [rate for cycle in cycles for rate in cycle for _ in range(turn)]))
    timed = [{rate: sum(next(times) for _ in range(turn)) for rate in cycle} for cycle in cycles]
    warm = timed[len(timed) // 6:]
    usual = sorted(warm, key=lambda cycle: sum(cycle.values()))[:len(warm) * 9 // 10]
    return [sum(cycle[rate] for cycle in usual) / sum(cycle[0] for cycle in usual) - 1 for rate in rates]


def rough_cost(program, kind, rounds):
    """Returns about what a rate of 1 adds."""
    rate = 1
    for _ in range(12):
        [size] = measure(program, kind, [rate], rounds, 0.2)
        if 0.3 < size < 3:
            return size / rate
        rate *= 0.8 / max(size, 0.05)
    sys.exit(f"trial: no rate gives the {kind} plant of {program.name} a steady cost")


def settle(program, kind, size, rate, rounds, runs):
    """Returns the rate that adds the size, by all that was measured on the way to it."""
    spent = gained = 0
    for _ in range(CORRECTIONS):
        [added] = measure(program, kind, [rate], rounds, runs)
        spent, gained = spent + rate, gained + added
        # Bounded, as one measurement of a small size can be mostly noise.
        rate = min(max(size / 100 * spent / max(gained, 1e-9), rate / 2), rate * 2)
    return rate


def calibrate_plant(program, kind, rounds):
    """A plant's cost is not quite linear, and the smallest size is too near the noise to measure well."""
    small, middle, large = SIZES
    rates = {large: settle(program, kind, large, large / 100 / rough_cost(program, kind, rounds), rounds, 0.4)}
    rates[middle] = settle(program, kind, middle, rates[large] * middle / large, rounds, 1.2)
    rates[small] = rates[middle] * small / middle
    achieved = measure(program, kind, [rates[size] for size in SIZES], rounds, 1.5)
    return {str(size): {"rate": rates[size], "achieved": got} for size, got in zip(SIZES, achieved)}


def calibrate(program, length):
    rounds = count_rounds(program, program.seconds * length)
    return {"rounds": rounds, "plants": {kind: calibrate_plant(program, kind, rounds) for kind in KINDS}}
