"""A load that comes and goes, as a shared CI machine's does."""

import contextlib
import multiprocessing
import os
import random
import time
import zlib


def disturb(seed, parent):
    """Works and rests in turns of 0.1 to 4 s. It ends with its parent, however that ends."""
    chance = random.Random(seed)
    memory = bytearray(chance.randbytes(1 << 20) * 32)
    working = seed % 2 == 0
    while os.getppid() == parent:
        until = time.monotonic() + 0.1 * 40 ** chance.random()
        while working and time.monotonic() < until:
            zlib.compress(bytes(memory)[:1 << 19])
        time.sleep(max(0, until - time.monotonic()))
        working = not working


@contextlib.contextmanager
def busy_machine():
    """Runs three workers for every two cores, each working half of the time."""
    workers = [multiprocessing.get_context("fork").Process(target=disturb, args=(seed, os.getpid()))
               for seed in range((3 * len(os.sched_getaffinity(0)) + 1) // 2)]
    try:
        for worker in workers:
            worker.start()
        yield
    finally:
        for worker in workers:
            if worker.is_alive():
                worker.kill()
                worker.join()


LOADS = {"quiet": contextlib.nullcontext, "busy": busy_machine}
