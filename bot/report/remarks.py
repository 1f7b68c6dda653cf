"""How strongly a sentence sounds like trouble beyond the failure that is shown.

People put that in more ways than a list can hold, so words and pairs of words have weights, learned by
scripts/train_remarks.py. The score never skips a run, and never stands in for a proof.
"""

import re
from functools import cache

from bot.resources import read_table

BIAS = "(bias)"
_STEM = 5


def features(sentence: str) -> set[str]:
    words = re.findall(r"[a-z][a-z']*|0|\?", re.sub(r"\d+", "0", sentence.lower().replace("n't", " not")))
    stems = [word[:_STEM] for word in words]
    return {BIAS, *words, *stems, *(f"{first} {second}" for first, second in zip(["^", *stems], stems, strict=False))}


def trouble_in(sentence: str) -> float:
    """The log-odds of further trouble."""
    weights = _weights()
    return sum(weights.get(feature, 0) for feature in features(sentence)) / 100


@cache
def _weights() -> dict[str, int]:
    return {feature: int(weight) for feature, weight in read_table("remark_weights.tsv")}
