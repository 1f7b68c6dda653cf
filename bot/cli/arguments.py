"""What the commands that take a file share: the flags after `--`, and the check of `-o`."""

import os
from pathlib import Path

import click

from bot.errors import TriageError

_OF_THE_COMPILER = ("--iree-", "--mlir-", "--compile-", "--pass-pipeline")

takes_flags = click.argument("flags", nargs=-1, type=click.UNPROCESSED, metavar="[-- FLAGS]")


class TakesFlags(click.Command):
    """A command that says where the compiler's flags go, when one is taken for its own option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if not error.option_name.startswith(_OF_THE_COMPILER):
                raise
            raise TriageError(f"put -- before the compiler's flags, as in: FILE -- {error.option_name}=...") from None


def check_output(output: Path, source: Path) -> None:
    """Raise TriageError unless a file can be written there, and is not the one that the command reads."""
    if output.is_dir() or not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise TriageError(f"-o: cannot write a file at {output}")
    if output.resolve() == source.resolve():
        raise TriageError(f"-o: {output} is the file that is read")
