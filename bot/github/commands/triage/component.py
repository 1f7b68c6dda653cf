import difflib

from bot.diagnosis.component import component_labels
from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.github.slash import unmarked
from bot.report.issue import Aspect
from bot.repository_config import RepositoryConfig


def parse_component(arguments: str, config: RepositoryConfig) -> str:
    """A component's name. A label that several components share stands for itself."""
    typed = unmarked(arguments).rstrip(".").strip("`'\"“” ").casefold()
    names = {name: name for name in component_labels()}
    for labels in {name: config.component_label(name) or "" for name in names}, component_labels():
        for name, label in labels.items():
            is_shared = list(labels.values()).count(label) > 1
            names.setdefault(label.casefold(), (config.component_label(name) or name) if is_shared else name)
    if typed and typed in names:
        return names[typed]
    nearest = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(typed[:100], names, n=1) if name)
    raise UsageError(f"It takes a component's label or its name: {', '.join(component_labels())}.{nearest}")


COMMAND = correcting(
    Aspect.COMPONENT,
    {"/triage component NAME": "set the component, by its name or its label"},
    lambda visit, arguments: [parse_component(arguments, visit.config)],
)
