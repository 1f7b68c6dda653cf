"""The iree-triage command. Each subcommand imports what it needs when it runs, so that `run` starts quickly."""

import logging
import os
import sys

import click

from bot.cli import adoption, issues, report, service
from bot.errors import TriageError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="iree-triage")
def cli() -> None:
    """Re-run reported IREE compile failures, and say whether they still fail."""


for command in (*issues.COMMANDS, *service.COMMANDS, report.report, *adoption.COMMANDS):
    cli.add_command(command)


def main() -> None:
    logging.lastResort = logging.StreamHandler()
    logging.lastResort.setLevel(logging.WARNING)
    logging.lastResort.setFormatter(logging.Formatter("iree-triage: warning: %(message)s"))
    try:
        cli(prog_name="iree-triage")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (TriageError, OSError) as error:
        sys.exit(f"iree-triage: {' '.join(str(error).split())}")
