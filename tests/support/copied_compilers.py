"""For tests that damage or evict compilers, and so need a cache of their own."""

import shutil
from contextlib import contextmanager

from bot.builds import package_index
from bot.builds.compilers import Compilers
from bot.model.build import Release
from bot.settings import Settings


@contextmanager
def installing_copies(monkeypatch, versions):
    """Makes each install copy a shared compiler, which is quicker than a download. Yields the list of versions asked for."""
    asked, download, shared_settings = [], package_index.install_wheel, Settings()

    def install(requirement, folder):
        version = requirement.partition("==")[2]
        is_nightly = not version  # which is asked for by its address
        if is_nightly or folder.is_relative_to(shared_settings.triage_cache_dir):
            download(requirement, folder)
            return
        assert version in versions
        asked.append(version)
        for part in shared.get(Release(version)).site.glob("iree*"):
            if part.name == "iree" or "_compiler" in part.name:
                shutil.copytree(part, folder / part.name)

    with Compilers(shared_settings) as shared:
        monkeypatch.setattr(package_index, "install_wheel", install)
        yield asked
