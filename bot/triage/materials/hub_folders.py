"""Picks the file that a link to a whole repository or folder on Hugging Face stands for."""

import json
from urllib.parse import quote

from bot.note import note
from bot.report.formats import INPUTS, IR
from bot.report.links import Link
from bot.report.model_hosts import HubPath
from bot.report.prose import base_name
from bot.triage.materials.downloader import Downloader
from bot.triage.materials.no_file import NoFile, Why


def file_meant(link: Link, folder: HubPath, downloader: Downloader) -> str:
    """The address of the one input that a command names, or else of the folder's only input."""
    try:
        listing = json.loads(downloader.content(folder.listing))
        paths = [str(entry["path"]) for entry in listing if entry["type"] == "file"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise NoFile(Why.FOR_NOW) from None
    # Many repositories ship an ONNX export beside the model, which the reporter need not have used.
    suffixes = INPUTS if "onnx" in link.passage.text.lower() else IR
    named = [path for path in paths if base_name(path) in link.wanted and path.endswith(INPUTS)]
    fitting = named or [path for path in paths if path.endswith(suffixes)]
    if len(fitting) != 1:
        raise NoFile(Why.FOLDER) if fitting else NoFile(Why.NO_INPUT, note("it holds no MLIR"))
    return folder.address_of(quote(fitting[0]))
