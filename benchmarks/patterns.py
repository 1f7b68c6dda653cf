"""No pattern, and no reading of a whole report, takes over 15 times as long on 10 times the text.

python -m benchmarks.patterns [patterns|reports] [WORD...]

Words choose the patterns by their place. The exit status is 1 if anything is over the limit.
"""

import gc
import signal
import sys
import time
from collections import deque
from functools import partial
from heapq import nlargest
from operator import itemgetter

from benchmarks.pattern_search import ANYHOW, find_patterns
from benchmarks.pattern_texts import CLASSES, runs_for, text_of
from bot.report.issue import Issue
from tests.support.fuzzing import read_whole
from tests.support.mutation import TOKENS

SMALL, LARGE = 6_500, 65_000  # the longest comment that GitHub takes
LIMIT = 15
GIVE_UP = 25  # times as long
PLAINLY_QUADRATIC = 50  # times as long; such a run is timed in full at once
SUSPECTS = 3

# Where in a report a run may stand.
STARTS = (
    "",
    "```\n",
    "```\niree-compile m.mlir --a=",
    "```\n['iree-compile', '--a',",
    "```\nA=",
    "```\nfunc.func @f() {\n",
    "```\nm.mlir:1:2: error: ",
    "```\nStack dump:\n#1 0x0 ",
)


class TooLong(BaseException):
    pass


def seconds(work, text, limit=5, times=1):
    """CPU time for one call, or infinity once all have taken `limit`."""
    start = time.thread_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, limit)
        for _ in range(times):
            work(text)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TooLong:
        return float("inf")
    return (time.thread_time() - start) / times


def growth(work, make):
    """The ratio, and the seconds on the large text. Noise only adds time, so a high ratio is measured again."""
    texts, small, large = (make(SMALL), make(LARGE)), float("inf"), float("inf")
    if (once := seconds(work, texts[0])) == float("inf"):
        return once, once
    times = max(1, min(100, int(0.0005 / (once + 1e-9))))
    for _ in range(30):
        # Both sizes are timed for as long, or the short one would more often escape the noise.
        small = min(small, seconds(work, texts[0], times=times * (10 if once < 0.01 else 1)))
        large = min(large, seconds(work, texts[1], GIVE_UP * small * times + 0.05, times))
        if large / small < 12 or (large == float("inf") and small > 0.01):
            break
    return large / small, large


def worst(work, runs, suspects, like=""):
    """Every run is timed at two small sizes. The slowest, and those that grew most, are then timed in full."""
    timed = {}
    for run in runs:
        tiny, small = timed[run] = [seconds(work, text_of(run, size, like), 1) for size in (SMALL // 10, SMALL)]
        if small > PLAINLY_QUADRATIC * tiny and small > 0.01:
            yield *growth(work, partial(text_of, run, like=like)), run
    slowest = sorted(runs, key=lambda run: -timed[run][1])[:suspects]
    steepest = sorted(runs, key=lambda run: -timed[run][1] / (min(timed[run][0], 1) + 1e-6))[:suspects]
    for run in dict.fromkeys(steepest + slowest):
        yield *growth(work, partial(text_of, run, like=like)), run


def patterns(chosen):
    found, unknown = find_patterns()
    results, tried = [], 0
    for one in (one for one in found if not chosen or any(word in one.place for word in chosen)):
        runs, own = runs_for(one.pattern), []
        for method in {ANYHOW} & one.methods or one.methods:
            tried += len(runs)
            use = partial(_exhaust, one.pattern) if method == ANYHOW else getattr(one.pattern, method)
            for result in worst(use, runs, SUSPECTS, one.pattern.pattern):
                own.append((*result, f"{one.place} {method} {one.pattern.pattern[:50]!r}"))
                if result[0] > LIMIT:
                    print(_line(own[-1]))
                    break
        results.append(own)
    print(f"{len(results)} patterns on {tried} texts; whose text is unknown: {', '.join(unknown) or 'none'}")
    return _summary(results) + len(unknown)


def reports():
    units = dict.fromkeys((*CLASSES, *(token.decode() for token in TOKENS if len(token) < 50)))
    read, results = lambda text: read_whole(Issue("Compile fails", text)), []
    read("It fails with 3.1.0")  # so that compiling the patterns is not counted
    gc.freeze()  # or one collection of all that was imported would be charged to the large text
    for start in STARTS:
        for result in worst(read, [(start, unit) for unit in units], 2 * SUSPECTS):
            results.append([(*result, "a report")])
            if result[0] > LIMIT:
                print(_line(results[-1][0]))
    print(f"{len(STARTS) * len(units)} reports")
    return _summary(results)


def _exhaust(pattern, text):
    deque(pattern.finditer(text), maxlen=0)


def _summary(results):
    over = sum(max(own)[0] > LIMIT for own in results)
    print(f"over {LIMIT} times: {over}\nsteepest: {_line(max(map(max, results)))}")
    # Linear is not yet quick: bounded repetitions multiply too.
    for result in nlargest(5, (max(own, key=itemgetter(1)) for own in results), key=itemgetter(1)):
        print(f"slow: {_line(result)}")
    return over


def _line(result):
    ratio, large, (start, unit), what = result
    figures = f"over {GIVE_UP} times" if ratio == float("inf") else f"{ratio:.1f} times, {large * 1000:.1f} ms"
    return f"{figures}: {what} on {start[-40:]!r} + {unit[-40:]!r}..."


def _too_long(*_):
    raise TooLong


def main():
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGVTALRM, _too_long)
    part, *chosen = sys.argv[1:] or [""]
    if part not in ("", "patterns", "reports"):
        sys.exit(__doc__)
    over = patterns(chosen) if part != "reports" else 0
    sys.exit(bool(over + (reports() if part != "patterns" else 0)))


if __name__ == "__main__":
    main()
