"""Feeds the parsers mutations of the test cases, and reports each kind of crash or stall once.

python -m benchmarks.fuzz [--seconds 3600] [--seed 1] [--only PARSER] [--keep DIR]
python -m benchmarks.fuzz --only PARSER --replay FILE

The seed and an input's number decide the input. The exit status is 1 if anything was found.
"""

import argparse
import faulthandler
import itertools
import random
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.support.fuzzing import PARSERS, mutant

STALL_SECONDS = 2  # of CPU; no input is longer than one comment on GitHub can be
REPORT_SECONDS = 60


class Stall(BaseException):
    """No parser may catch it."""


def fault_of(parser, content):
    """What went wrong and where, if anything."""
    try:
        signal.setitimer(signal.ITIMER_PROF, STALL_SECONDS)
        try:
            parser.read(content)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (Exception, Stall) as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if "bot" in Path(frame.filename).parts][-1:] or frames[-1:]
        return f"{type(error).__name__} in {Path(last[0].filename).name}:{last[0].lineno} {last[0].name}"
    return None


def fuzz(names, seed, seconds, keep):
    inputs, faults = Counter(), Counter()
    start = reported = time.monotonic()

    def report():
        wall, cpu = time.monotonic() - start, time.process_time()
        print(f"{wall:.0f} s, {cpu:.0f} s of CPU, {inputs.total()} inputs, {faults.total()} faults: {dict(inputs)}")

    for number, name in enumerate(itertools.cycle(names)):
        content = mutant(PARSERS[name], random.Random(f"{seed} {number}"))
        inputs[name] += 1
        if keep:  # in case native code ends the process
            (keep / f"running-{seed}").write_bytes(content)
        if fault := fault_of(PARSERS[name], content):
            faults[fault] += 1
            if faults[fault] == 1:
                print(f"{name}-{seed}-{number} ({len(content)} bytes): {fault}")
                if keep:
                    (keep / f"{name}-{seed}-{number}").write_bytes(content)
        if time.monotonic() - start > seconds:
            break
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            report()
    report()
    return faults


def stall(*_):
    raise Stall


def main():
    options = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    options.add_argument("--seconds", type=float, default=3600)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--only", action="append", choices=PARSERS)
    options.add_argument("--keep", type=Path, help="a folder for the first input of each kind of fault")
    options.add_argument("--replay", type=Path, help="one kept input")
    given = options.parse_args()
    if given.replay:
        if not given.only:
            options.error("--replay needs --only")
        return PARSERS[given.only[0]].read(given.replay.read_bytes())
    if given.keep:
        given.keep.mkdir(parents=True, exist_ok=True)
    faulthandler.enable()  # the shell's grammar is native code
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGPROF, stall)
    sys.exit(bool(fuzz(given.only or list(PARSERS), given.seed, given.seconds, given.keep)))


if __name__ == "__main__":
    main()
