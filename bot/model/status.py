"""The verdicts that an issue can have."""

from enum import StrEnum


class Status(StrEnum):
    """The verdicts. Of an issue's cases that neither fail nor have a proof, the one listed first here speaks for it."""

    REPRODUCED = "reproduced"
    DIFFERENT_FAILURE = "different-failure"
    INCONCLUSIVE = "inconclusive"
    OUTDATED_REPRODUCER = "outdated-reproducer"
    NEEDS_REPRODUCER = "needs-reproducer"
    NOT_REPRODUCED = "not-reproduced"
    REPRODUCER_FIXED = "reproducer-fixed"  # the runs prove it
    FIXED = "fixed"  # and a person says that this settles the issue
    NOT_APPLICABLE = "not-applicable"

    @property
    def as_measured(self) -> "Status":
        """What the runs alone show, whatever a person has confirmed."""
        return Status.REPRODUCER_FIXED if self is Status.FIXED else self


# The compiler under test reads the input and fails on it.
FAILING = (Status.REPRODUCED, Status.DIFFERENT_FAILURE)
# An older build fails as reported, and the one under test passes the same steps.
PROVEN = (Status.REPRODUCER_FIXED, Status.FIXED)
PASSING = (*PROVEN, Status.NOT_REPRODUCED)
