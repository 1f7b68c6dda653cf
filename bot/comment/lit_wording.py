"""The sentences that describe a regression test, and say how to add it to IREE."""

from bot.builds.build_names import in_words
from bot.comment.markdown import Quote, code, listed
from bot.followups.findings import RegressionTest
from bot.model.attempt import Outcome

BAZEL_TO_CMAKE = "build_tools/bazel_to_cmake/bazel_to_cmake.py"
_VERBS = {
    Outcome.FAILS: "fails on",
    Outcome.FAILS_DIFFERENTLY: "fails in another way on",
    Outcome.PASSES: "passes on",
    Outcome.NO_ANSWER: "cannot be run on",
}


def seen_on(test: RegressionTest) -> str:
    """What the test was seen to do on each build, as the predicate of a sentence."""
    facts = []
    for outcome, verb in _VERBS.items():
        if versions := test.seen(outcome):
            facts.append(f"{verb} {listed([in_words(version) for version in versions])}")
    if not test.seen(Outcome.PASSES):
        facts.append("no build was seen to pass it")
    return "; ".join(facts)


def how_to_add(test: RegressionTest, quote: Quote = code) -> str:
    """What the test runs, and where it goes in IREE's tree."""
    sentences = []
    if test.why_whole:
        sentences.append(f"It runs {quote(test.argv[0])}, since {test.why_whole}.")
    elif test.failing_pass:
        sentences.append(f"It runs only {quote(test.failing_pass)}.")
        if not test.seen(Outcome.PASSES):
            sentences.append("A fix in an earlier pass would need a test of that pass.")

    if test.can_append:
        sentences.append(f"Append what follows the RUN line to {quote(test.existing_file)}, after {quote('// -----')}.")
    else:
        sentences += _how_to_save(test, quote)
    if test.needs:
        sentences.append(f"It needs {listed([quote(name) for name in test.needs])} beside it.")
    if test.was_interrupted:
        sentences.append("Its reduction was interrupted.")
    elif not test.is_complete:
        sentences.append("The time limit ended its reduction.")
    return " ".join(sentences)


def _how_to_save(test: RegressionTest, quote: Quote) -> list[str]:
    """The steps that add a test as a new file."""
    sentences = []
    if test.existing_file:
        sentences.append(f"The failing pass is tested in {quote(test.existing_file)}, with another RUN line.")
    where = f"in {quote(test.folder + '/')}" if test.folder else "beside the pass, which is not one of IREE's own,"
    saving = f"Save this test {where} as {quote(test.name)}"
    if not test.has_bazel:
        return [*sentences, f"{saving}, and list it in {quote('CMakeLists.txt')}."]
    listing = f"list it in {quote('BUILD.bazel')}"
    if test.missing_tool:
        listing += f" with {quote('//tools:' + test.missing_tool)} among the tools"
    return [*sentences, f"{saving}, {listing}, and regenerate {quote('CMakeLists.txt')} with {quote(BAZEL_TO_CMAKE)}."]


def summary_of_test(test: RegressionTest) -> str:
    return f"The test has {len(test.text.splitlines())} lines, and {seen_on(test)}."


def in_words_for_a_terminal(test: RegressionTest) -> str:
    return f"{summary_of_test(test)}\n{how_to_add(test, str)}"
