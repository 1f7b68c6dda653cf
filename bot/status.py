from enum import StrEnum


class Status(StrEnum):
    """The verdicts. Where an issue has several cases, the one listed first here speaks for the issue."""

    REPRODUCED = "reproduced"
    DIFFERENT_FAILURE = "different-failure"
    INCONCLUSIVE = "inconclusive"
    OUTDATED_REPRODUCER = "outdated-reproducer"
    NEEDS_REPRODUCER = "needs-reproducer"
    NOT_REPRODUCED = "not-reproduced"
    FIXED = "fixed"
    NOT_APPLICABLE = "not-applicable"


# The compiler under test reads the input and fails on it.
FAILING = (Status.REPRODUCED, Status.DIFFERENT_FAILURE)
