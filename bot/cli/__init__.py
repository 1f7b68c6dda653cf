"""The iree-triage command. Each subcommand imports what it needs when it runs, so that `run` starts quickly."""

import gc
import logging
import os
import sys

import click

from bot.cli import check, issues, operating
from bot.errors import TriageError

_LONG_LIVED = ("serve", "worker")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="iree-triage")
@click.pass_context
def cli(context: click.Context) -> None:
    """Re-run reported IREE compile failures, and say whether they still fail."""
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "true"  # or it reads the metadata of every installed package
    if context.invoked_subcommand not in _LONG_LIVED:
        gc.set_threshold(200_000)  # by default, a tenth of a short command goes on looking for garbage


for command in (check.check, *issues.COMMANDS, *operating.COMMANDS):
    cli.add_command(command)


def main() -> None:
    """Run a command, and end an expected fault with one line in place of a traceback."""
    logging.lastResort = logging.StreamHandler()
    logging.lastResort.setLevel(logging.WARNING)
    logging.lastResort.setFormatter(logging.Formatter("iree-triage: warning: %(message)s"))
    try:
        cli(prog_name="iree-triage")
    except BrokenPipeError:
        _drop_unwritten_output()
        sys.exit(1)
    except Exception as error:
        if (line := _in_one_line(error)) is None:
            raise
        _drop_unwritten_output()
        sys.exit(f"iree-triage: {' '.join(line.split())}")
    finally:
        gc.freeze()  # or Python would look through every object for garbage as it exits


def _in_one_line(error: Exception) -> str | None:
    """What to tell the user of an error, or None for a bug of ours, which needs its traceback."""
    from sqlalchemy.exc import OperationalError

    from bot.disk import DiskFull

    if isinstance(error, OperationalError):
        return "cannot use the database: " + str(error.orig).partition("\n")[0]
    return str(error) if isinstance(error, TriageError | DiskFull | OSError) else None


def _drop_unwritten_output() -> None:
    """Discard output that cannot be written, or Python would try again as it exits and print a second error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
