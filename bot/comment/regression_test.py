"""The sentences that go with a regression test."""

from collections.abc import Callable

from bot.comment.markdown import code, listed
from bot.compiler.build_names import in_words
from bot.followups.findings import RegressionTest, Result

_VERBS = {
    Result.FAILS: "fails on",
    Result.FAILS_OTHERWISE: "fails in another way on",
    Result.COMPILES: "passes on",
    Result.SKIPPED: "cannot be run on",
}

Quote = Callable[[str], str]


def seen_on(test: RegressionTest) -> str:
    """As the predicate of a sentence."""
    builds = {verb: [in_words(version) for version in test.seen(result)] for result, verb in _VERBS.items()}
    said = [f"{verb} {listed(names)}" for verb, names in builds.items() if names]
    return "; ".join(said) + ("" if test.seen(Result.COMPILES) else "; no build was seen to pass it")


def how_to_add(test: RegressionTest, quote: Quote = code) -> str:
    if test.why_whole:
        what = f"It runs {quote(test.argv[0])}, since {test.why_whole}."
    else:
        what = f"It runs only {quote(test.failing_pass)}." if test.failing_pass else ""
    where = f"in {quote(test.folder + '/')}" if test.folder else "beside the pass, which is not one of IREE's own,"
    can_be_appended = "--split-input-file" in test.argv
    appending = f", or append what follows the RUN line to a test with that command, after {quote('// -----')}"
    sentences = (
        what,
        f"Save it {where} as {quote(test.name)} and list it in {quote('BUILD.bazel')}{appending * can_be_appended}.",
        f"It needs {listed([quote(name) for name in test.needs])} beside it." if test.needs else "",
        "" if test.is_complete else "The time limit ended its reduction.",
    )
    return " ".join(filter(None, sentences))


def summary(test: RegressionTest) -> str:
    return f"The test has {len(test.text.splitlines())} lines, and {seen_on(test)}."


def in_words_for_a_terminal(test: RegressionTest) -> str:
    return f"{summary(test)}\n{how_to_add(test, str)}"
