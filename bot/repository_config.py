"""What a repository sets in .github/iree-triage.toml: its labels, signatures, upstreams and links."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from bot.diagnosis.component import component_labels
from bot.diagnosis.signatures import Signature, built_in_signatures
from bot.errors import TriageError
from bot.model.status import Status

MAX_CONFIG_BYTES = 64 * 1024
REGRESSION, NEEDS_GPU = "regression", "needs-gpu"
ADDRESS = re.compile(r"https?://[\w./:%?=&#~+-]{1,290}", re.ASCII)  # safe to stand in Markdown as it is

_STYLES = {
    Status.REPRODUCED: ("d73a4a", "The newest compiler fails as reported"),
    Status.DIFFERENT_FAILURE: ("e99695", "The newest compiler fails, but in another way"),
    Status.INCONCLUSIVE: ("cfd3d7", "A limit or a fault of the bot's left no verdict"),
    Status.OUTDATED_REPRODUCER: ("fef2c0", "The newest compiler no longer accepts the input or its flags"),
    Status.NEEDS_REPRODUCER: ("fbca04", "There is nothing to run yet"),
    Status.NOT_REPRODUCED: ("c5def5", "It compiles, and no older release was seen to fail as reported"),
    Status.REPRODUCER_FIXED: ("c2e0c6", "The input failed as reported on an older release, and compiles now"),
    Status.FIXED: ("0e8a16", "The input compiles now, and a person has confirmed that this settles the issue"),
}


@dataclass(frozen=True)
class Links:
    """Where a repository sends people. Text that needs one is left out where it is empty."""

    manual: str = ""
    feedback: str = ""
    install: str = ""  # how to get the iree-triage command: an address, or a command


@dataclass(frozen=True)
class RepositoryConfig:
    """A repository's own settings. A label that it has switched off is None."""

    renamed: dict[str, str] = field(default_factory=dict)  # by status, component or other key; "" for no label
    own_signatures: tuple[Signature, ...] = ()
    upstreams: tuple[str, ...] = ()
    links: Links = Links()

    @property
    def signatures(self) -> tuple[Signature, ...]:
        return *self.own_signatures, *built_in_signatures()

    def queue_label(self, status: Status) -> str | None:
        return self._label(status, f"triage: {status}") if status in _STYLES else None

    def component_label(self, component: str) -> str | None:
        """The label of a component. A corrected one may be known only by a label that several share."""
        return self._label(component, component_labels().get(component, component))

    @property
    def regression_label(self) -> str | None:
        return self._label(REGRESSION, REGRESSION)

    @property
    def gpu_label(self) -> str | None:
        return self._label(NEEDS_GPU, "needs: gpu")

    @property
    def managed_labels(self) -> frozenset[str]:
        return frozenset(self.label_styles())

    def label_styles(self) -> dict[str, tuple[str, str]]:
        """The colour and description of every label that the bot may set."""
        styles = {
            self.component_label(name): ("bfd4f2", "The part of the compiler concerned") for name in component_labels()
        }
        styles |= {self.queue_label(status): style for status, style in _STYLES.items()}
        styles[self.regression_label] = ("b60205", "An older release compiles what now fails")
        styles[self.gpu_label] = ("5319e7", "It compiles, and waits for a run on a GPU")
        return {label: style for label, style in styles.items() if label}

    def _label(self, key: str, default: str) -> str | None:
        return self.renamed.get(key, default) or None


def parse_config(text: str) -> RepositoryConfig:
    """Read the text of the file, or raise a TriageError that names its first fault."""
    if len(text.encode(errors="replace")) > MAX_CONFIG_BYTES:
        raise TriageError(f"it is larger than {MAX_CONFIG_BYTES // 1024} KB")
    try:
        file = _File.model_validate(tomllib.loads(text.removeprefix("\ufeff")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TriageError(f"it is not valid TOML: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise TriageError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    if unknown := file.labels.keys() - {*_STYLES, *component_labels(), REGRESSION, NEEDS_GPU}:
        raise TriageError(f"labels.{min(unknown)}: not a verdict, a component, {REGRESSION} or {NEEDS_GPU}")
    if unknown := {entry.component for entry in file.signature if entry.component} - component_labels().keys():
        raise TriageError(f"signature.component: {min(unknown)} is not one of {', '.join(component_labels())}")
    signatures = tuple(Signature(**entry.model_dump()) for entry in file.signature)
    upstreams = tuple(name.lower() for name in file.upstreams)
    return RepositoryConfig(file.labels, signatures, upstreams, Links(**file.links.model_dump()))


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class _Signature(_Strict):
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,49}$")
    title: str = Field(min_length=1, max_length=100)
    patterns: tuple[Annotated[str, StringConstraints(min_length=4, max_length=300)], ...] = Field(min_length=1)
    hint: str = Field("", max_length=600)
    component: str | None = None
    common: bool = False
    switches: tuple[str, ...] = Field((), max_length=4)


def _an_address(text: str) -> str:
    if text and not ADDRESS.fullmatch(text):
        raise ValueError("give an http:// or https:// address, without spaces or brackets")
    return text


class _Links(_Strict):
    manual: Annotated[str, AfterValidator(_an_address)] = ""
    feedback: Annotated[str, AfterValidator(_an_address)] = ""
    install: str = Field("", max_length=300)


class _File(_Strict):
    links: _Links = Field(default_factory=_Links)
    labels: dict[str, Annotated[str, StringConstraints(max_length=50)]] = {}
    signature: list[_Signature] = Field([], max_length=200)
    upstreams: list[Annotated[str, StringConstraints(pattern=r"^[\w.-]+/[\w.-]+$")]] = Field([], max_length=5)
