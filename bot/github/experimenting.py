"""What /try, /retest and /bisect share: their arguments, who may ask for which build, and keeping what was tried."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from bot.builds.build_names import BuildKind, BuildName, parse_build
from bot.errors import TriageError
from bot.followups.findings import Experiment
from bot.github.commands import Refused, UsageError
from bot.github.publish import publish_state
from bot.github.slash import unmarked
from bot.github.visit import Visit
from bot.model.status import Status
from bot.report.text import tidy

MAX_FLAGS = 20
MAX_FLAG_CHARACTERS = 1000  # in all, as they are kept in the comment

# Phones and word processors make one long dash of two.
_SEPARATOR = re.compile(r"(?:^|(?<=\s))(?:--|[\u2013\u2014])(?=\s|$)")


def refusal(visit: Visit, name: BuildName) -> str | None:
    """Why the task's sender may not ask for this build, if they may not."""
    if name.kind is BuildKind.FOLDER:
        return "A folder can be tested only from the command line."
    if name.kind in (BuildKind.COMMIT, BuildKind.PULL_REQUEST) and not visit.sender_is_maintainer:
        return f"Only a maintainer may have a {name.kind} tested; releases and nightlies are open to the author."
    return None


@dataclass(frozen=True)
class Wish:
    builds: tuple[BuildName, ...]
    flags: tuple[str, ...]


def parse_wish(arguments: str, most_builds: int) -> Wish:
    """Reads `[BUILD...] [-- FLAGS]`."""
    named, *flags = _SEPARATOR.split(unmarked(arguments).replace("\\\n", " "), maxsplit=1)
    words = [word for word in re.findall(r"[^\s,`]+", tidy(named)) if word.lower() != "and"]
    if any(word.startswith("-") for word in words):
        raise UsageError("Flags go after two dashes and a space, as in: -- --iree-opt-level=O3")
    try:
        builds = tuple(dict.fromkeys(map(parse_build, words)))
    except TriageError:
        raise UsageError("A build is nightly, stable, reported, a version, a commit's hash or a pull request") from None
    if len(builds) > most_builds:
        raise UsageError(f"It takes at most {most_builds} builds" if most_builds > 1 else "Use /try for several builds")
    return Wish(builds, _flags(flags[0]) if flags else ())


def require_the_right(visit: Visit, builds: Sequence[BuildName]) -> None:
    if reason := next(filter(None, (refusal(visit, name) for name in builds)), None):
        raise Refused(reason)


def as_asked(name: BuildName) -> str:
    """A link keeps its repository, so that another one's pull request is refused and not taken for IREE's."""
    kind = "pull" if name.spec.startswith("pr:") else "commit"
    return f"https://github.com/{name.repository}/{kind}/{name.value}" if name.repository else name.spec


def keep(visit: Visit, experiments: Sequence[Experiment]) -> Status | None:
    """List them in the comment. Returns the verdict that they leave standing, if the issue shows one."""
    if not visit.live.has_verdict:
        return None
    state = visit.state
    for experiment in experiments:
        state = state.with_experiment(experiment)
    publish_state(visit, state)
    return state.record.status if visit.thread.reports else None


def _flags(text: str) -> tuple[str, ...]:
    try:
        words = shlex.split(tidy(unmarked(text)).replace("`", " "))
    except ValueError:
        raise UsageError("A quotation among the flags is not closed") from None
    flags: list[str] = []
    for word in words:
        if word.strip("-") and word.startswith("-"):
            flags.append(word)
        elif not flags:
            raise UsageError("Only flags may follow the two dashes")
        elif flags[-1].startswith("-") and "=" not in flags[-1]:
            flags[-1] += f"={word}"
        else:
            flags.append(word)  # screening leaves it out, and the reply says so
    if not 0 < len(flags) <= MAX_FLAGS or sum(map(len, flags)) > MAX_FLAG_CHARACTERS:
        raise UsageError(f"It takes 1 to {MAX_FLAGS} flags, of {MAX_FLAG_CHARACTERS:,} characters in all")
    return tuple(dict.fromkeys(flags))
