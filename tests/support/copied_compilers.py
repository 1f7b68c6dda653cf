"""For tests that damage or evict compilers, and so need a cache of their own."""

import shutil
from contextlib import contextmanager

from bot.builds import package_index
from bot.builds.compilers import Compilers
from bot.model.build import Release
from bot.settings import Settings


@contextmanager
def installing_copies(monkeypatch, versions):
    """Installs copy the shared compilers, which is quicker than a download. Yields the versions as they are asked for."""
    with Compilers(Settings()) as shared:
        sites = {version: shared.get(Release(version)).site for version in versions}
        asked, download = [], package_index.install_wheel

        def install(requirement, folder):
            version = requirement.partition("==")[2]
            if not version:
                return download(requirement, folder)  # a nightly, from its page
            asked.append(version)
            for part in sites[version].glob("iree*"):
                if part.name == "iree" or "_compiler" in part.name:
                    shutil.copytree(part, folder / part.name)
            return None

        monkeypatch.setattr(package_index, "install_wheel", install)
        yield asked
