"""The commands that install a build and repeat one compile on it."""

import shlex

from bot.builds.build_names import in_words
from bot.model.build import Build, parse_release

NIGHTLY_PAGE = "https://iree.dev/pip-release-links.html"


def install(build: Build | str) -> str:
    version = build if isinstance(build, str) else build.version
    if (release := parse_release(version)) is None:
        return f"# with {in_words(version)} on the PATH"
    source = f" --find-links {NIGHTLY_PAGE}" if release.is_nightly else ""
    return f"pip install {release.package}=={release.version}{source}"


def commands_for(release: Build | str, argv: tuple[str, ...]) -> str:
    """What to paste into a shell to repeat a run."""
    command = shlex.join(argv)
    if len(command) > 110:
        command = " \\\n  ".join((shlex.join(argv[:2]), *map(shlex.quote, argv[2:-2]), shlex.join(argv[-2:])))
    return f"{install(release)}\n{command}"
