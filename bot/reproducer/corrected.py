"""What is left to run once the input has been corrected."""

from dataclasses import replace

from bot.issue.corrections import Aspect
from bot.report.corrected import PLACE
from bot.reproducer.inputs import Materials


def with_the_corrected_input(materials: Materials) -> Materials:
    """The issue's other links still give their logs, scripts and the files that flags name."""
    if not materials.report.correction(Aspect.INPUT):
        return materials
    return replace(
        materials,
        inputs=[one for one in materials.inputs if one.passage.place == PLACE],
        unfetched=[one for one in materials.unfetched if one.link.passage.place == PLACE],
        unusable=[link for link in materials.unusable if link.passage.place == PLACE],
    )
