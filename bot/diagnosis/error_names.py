"""The names by which a search knows a failure. An issue is stored with them, and a pasted log is read into them."""

import re
from itertools import islice

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import VERSION, fingerprint
from bot.diagnosis.runtime_log import NUMBER, TYPE

MAX_NAME = 497  # what a stored fingerprint has after its version
MAX_ELEMENTS = 8  # of a result
MAX_RESULTS = 8

# These read alike whether or not the output has kept its line breaks.
_RESULT = re.compile(
    rf"""
    (?<![\w="'])  # not an argument, as in --input=2xf32=1
    (?P<type> {TYPE} ) =
    (?P<elements> (?: [][ ]{{0,24}}+ (?:{NUMBER}) (?![\w.]\w) ){{1,{MAX_ELEMENTS}}} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MISMATCH = re.compile(r"element at index \d{1,12} \([^()]{1,60}\) does not match the expected \([^()]{1,60}\)")


def names_of(failure: Failure, version: int = VERSION) -> list[str]:
    """A failure's fingerprint without its version or, for a wrong result, what came out."""
    if failure.kind is Kind.WRONG:
        return results_in("\n".join((*failure.got, failure.error)))
    return [fingerprint(failure, version).partition(" ")[2][:MAX_NAME]]


def results_in(output: str) -> list[str]:
    """A name for each value that a run printed, and for each mismatch that it reported."""
    found = [mismatch[0] for mismatch in islice(_MISMATCH.finditer(output), MAX_RESULTS)]
    for result in islice(_RESULT.finditer(output), MAX_RESULTS):
        elements = result["elements"].replace("[", " ").replace("]", " ").split()
        found.append(f"{result['type']}={' '.join(elements)}")
    return [f"{Kind.WRONG}: {name}" for name in found]
