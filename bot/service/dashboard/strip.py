"""The strip of builds: what each did with an issue's input."""

from collections.abc import Sequence
from itertools import pairwise

from bot.comment.builds import BuildOutcome
from bot.compiler.release import known_releases, parse_release
from bot.store.listings import Record

NOT_TRIED = "not tried"


def release_strip(builds: Sequence[BuildOutcome]) -> list[Record]:
    """Oldest first, with the releases that lie between those tried. Nothing is guessed about these."""
    tried = [(release, build) for build in builds if (release := parse_release(build.version))]
    gaps = {
        build.version: [release.version for release in known_releases() if low < release < high]
        for (low, build), (high, _) in pairwise(tried)
    }
    strip: list[Record] = []
    for build in builds:
        strip.append({"version": build.version, "result": build.result.value, "says": build.says})
        strip += [{"version": one, "result": NOT_TRIED, "says": NOT_TRIED} for one in gaps.get(build.version, ())]
    return strip
