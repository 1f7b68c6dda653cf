"""The few facts of a verdict that lists and the weekly report show. They outlast the pruning of its details."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

UnixTime = Annotated[int, Field(ge=0, lt=2**33)]


@dataclass(frozen=True)
class Brief:
    """It outlives a deploy: give a new field a default, and never rename one."""

    has_comment: bool = True  # false where the bot kept silent
    is_partly_fixed: bool = False
    is_regression: bool = False
    # Each of these names a build, and is empty where it is not known.
    failed_on: str = ""  # the newest seen to fail, of an issue that is fixed
    fixed_in: str = ""  # by bisection
    compiled_on: str = ""  # the newest seen to compile, of an issue that fails
    broken_in: str = ""  # by bisection
    is_blurred: bool = False  # builds just before the one that the bisection names could not be run
    commit: str = ""  # the one that was measured to make the change
    owners: tuple[str, ...] = ()
    confirmed_by: str | None = None
    asked_at: UnixTime = 0  # when the reporter was asked to confirm the fix
    is_answered: bool = False

    def to_json(self) -> dict[str, Any]:
        return dict(_ADAPTER.dump_python(self, mode="json"))

    @staticmethod
    def from_json(record: dict[str, Any] | None) -> "Brief":
        return _ADAPTER.validate_python(record or {})


@dataclass(frozen=True)
class RowCopy:
    """What the weekly report needs of a verdict's row. The Action keeps no rows, so this goes into the comment."""

    brief: Brief
    fingerprint: str | None
    signature: str | None
    since: UnixTime  # from when the status has stood


_ADAPTER = TypeAdapter(Brief)
