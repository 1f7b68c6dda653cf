"""Keeps the import paths of earlier releases working. Nothing inside the project uses them."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

# Where each module, package or `module:name` is now.
MOVED = {
    "bot.comment.render:as_json": "bot.comment.json_form:as_json",
    "bot.comment.render:bisection_summary": "bot.comment.wording:bisection_summary",
    "bot.comment.render:reduction_summary": "bot.comment.wording:reduction_summary",
    "bot.comment.wording:describe_run": "bot.triage.case:describe_run",
    "bot.comment.wording:is_as_reported": "bot.triage.case:is_as_reported",
    "bot.compiler.confine": "bot.sandbox.confine",
    "bot.compiler.isolation": "bot.sandbox.isolation",
    "bot.compiler.process_group": "bot.sandbox.process_group",
    "bot.compiler.sandbox": "bot.sandbox.sandbox",
    "bot.github.account": "bot.github_api.account",
    "bot.github.action": "bot.action",
    "bot.github.action.keeping": "bot.github.state_store",
    "bot.github.action.ledger": "bot.github.memo",
    "bot.github.api": "bot.github_api.client",
    "bot.github.cache": "bot.github_api.cache",
    "bot.github.errors": "bot.github_api.errors",
    "bot.github.events": "bot.tasks.events",
    "bot.github.follow_ups": "bot.github.searches",
    "bot.github.local": "bot.github.command_line",
    "bot.github.memory": "bot.github.memo",
    "bot.github.memory:Memory": "bot.github.state:IssueState",
    "bot.github.obeying": "bot.github.command_runner",
    "bot.github.records": "bot.github.stored_verdict",
    "bot.github.repository": "bot.github_api.repository",
    "bot.github.setup": "bot.setup",
    "bot.github.setup.manifest:web_url": "bot.github_api.account:web_url",
    "bot.github.slash": "bot.tasks.slash",
    "bot.github.task": "bot.tasks.task",
    "bot.github.triaging": "bot.github.issue_changes",
    "bot.github.work": "bot.github.task_runner",
    "bot.report.issue": "bot.issue.issue",
    "bot.report.issue_files": "bot.issue.issue_files",
    "bot.report.listings": "bot.issue.listings",
    "bot.report.passages": "bot.issue.passages",
    "bot.report.text": "bot.issue.text",
    "bot.store.marks": "bot.store.named_values",
    "bot.store.marks:Marks": "bot.store.named_values:NamedValues",
    "bot.triage.bisection": "bot.followups.bisection",
    "bot.triage.config": "bot.repository_config",
    "bot.triage.findings": "bot.followups.findings",
    "bot.triage.investigation": "bot.followups.investigation",
    "bot.triage.reduction": "bot.reduction",
    "bot.triage.search": "bot.followups.search",
    "bot.triage.status": "bot.status",
    "bot.triage.verdict": "bot.triage.pipeline",
}

_WITH_MOVED_NAMES = {old.partition(":")[0] for old in MOVED if ":" in old}


class OldPaths(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if new := _new_path(name):
            return ModuleSpec(name, _Alias(new))
        spec = PathFinder.find_spec(name, path) if name in _WITH_MOVED_NAMES else None
        if spec and spec.loader:
            spec.loader = _WithMovedNames(spec.loader)
        return spec


class _Alias(Loader):
    def __init__(self, new: str) -> None:
        self._new = new

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in _WITH_MOVED_NAMES:
            _forward(module, self._new)
        else:
            # The very same module, so that setting one of its attributes still has its effect.
            sys.modules[module.__name__] = import_module(self._new)


class _WithMovedNames(Loader):
    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        _forward(module, None)


def _new_path(name: str) -> str | None:
    if name in MOVED:
        return MOVED[name]
    package, _, last = name.rpartition(".")
    moved = _new_path(package) if package.startswith("bot.") else None
    return moved and f"{moved}.{last}"


def _forward(module: ModuleType, rest: str | None) -> None:
    """Have the module answer for its names that moved, and for any other from the module `rest`."""

    def look_up(name: str) -> object:
        home, _, new = MOVED.get(f"{module.__name__}:{name}", f"{rest or ''}:{name}").partition(":")
        if not home or name.startswith("__"):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return getattr(import_module(home), new)

    vars(module)["__getattr__"] = look_up
