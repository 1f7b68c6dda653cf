"""Reports about a run on a GPU, and Mesa's software Vulkan driver to stand in for one."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.compiling import GOOD_IR
from tests.support.runs import run_report

SOFTWARE_DRIVER = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"), None)
WITH_A_DEVICE = {"TRIAGE_DEVICES": "vulkan", "VK_ICD_FILENAMES": str(SOFTWARE_DRIVER)}

VULKAN = ("--iree-hal-target-device=vulkan",)
RIGHT, WRONG = "4xf32=2 4 6 8", "4xf32=2 4 6 9"  # as the expected output

needs_a_device = pytest.mark.skipif(not SOFTWARE_DRIVER, reason="needs mesa-vulkan-drivers")


def gpu_report(expected=WRONG, device="vulkan", flags=VULKAN, ir=GOOD_IR, comments=(), **more):
    call = (f"--device={device}", "--input=4xf32=1 2 3 4", f"--expected_output={expected}")
    return replace(run_report(ir, call, flags=flags, **more), comments=tuple(comments))


def posted(report):
    """The title and the body, to open on the fake GitHub."""
    return report.title, report.body
