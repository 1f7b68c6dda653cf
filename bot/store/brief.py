"""The few facts of a verdict that lists and the weekly report show. They outlast the pruning of its details."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter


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
    commit: str = ""  # the one that was measured to make the change
    owners: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return dict(_ADAPTER.dump_python(self, mode="json"))

    @staticmethod
    def from_json(record: dict[str, Any] | None) -> "Brief":
        return _ADAPTER.validate_python(record or {})


_ADAPTER = TypeAdapter(Brief)
