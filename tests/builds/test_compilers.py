import os
import socket
import zipfile
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from bot.builds import package_index
from bot.builds.catalog import Catalog, read_nightlies
from bot.builds.compilers import Compilers
from bot.builds.install_cache import CompilerCache
from bot.builds.package_index import read_pip_settings
from bot.disk import DiskFull
from bot.errors import TriageError
from bot.model.build import Release
from bot.side_by_side import side_by_side
from tests.support.nightly_page import nightly_page

NIGHTLY = "3.15.0rc20261224"


def test_a_nightly_is_installed_from_its_page(settings):
    with (
        nightly_page({NIGHTLY: "3.14.0"}) as page,
        Compilers(settings.model_copy(update={"triage_nightly_index": page.url})) as compilers,
    ):
        target = compilers.target("nightly")
    assert (str(target.release), target.fallback) == (f"nightly {NIGHTLY}", None)


@pytest.mark.parametrize(("index", "reason"), [("off", "switched off"), ("http://127.0.0.1:9/", "could not be read")])
def test_without_nightlies_the_newest_release_stands_in_and_is_not_called_one(index, reason, settings):
    with Compilers(settings.model_copy(update={"triage_nightly_index": index})) as compilers:
        target = compilers.target("nightly")
    assert not target.release.is_nightly
    assert target.release >= Release("3.14.0")
    assert reason in target.fallback


def test_a_nightly_that_passes_everything_is_not_believed(settings, tmp_path, monkeypatch):
    def hollow_wheel(requirement, folder):
        program = folder / "iree/compiler/_mlir_libs/iree-compile"
        program.parent.mkdir(parents=True)
        program.write_text("#!/bin/sh\nexit 0\n")
        program.chmod(0o755)

    monkeypatch.setattr(Catalog, "_nightly_wheels", {NIGHTLY: "unused"})
    monkeypatch.setattr(package_index, "install_wheel", hollow_wheel)
    with Compilers(settings.model_copy(update={"triage_cache_dir": tmp_path / "cache"})) as compilers:
        target = compilers.target("nightly")
    assert not target.release.is_nightly
    assert "does not compile a known-good input" in target.fallback


def test_a_download_stops_when_nobody_waits_for_it(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent_index:
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{silent_index.getsockname()[1]}/simple")
        silent_index.settimeout(60)
        with side_by_side(1) as pool:
            installing = pool.submit(package_index.install_wheel, "iree-base-compiler==3.13.0", tmp_path)
            request, _ = silent_index.accept()
        request.close()

    assert isinstance(installing.exception(), CancelledError)


def test_pips_settings_are_followed(tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text("[global]\nindex-url = http://127.0.0.1:9/simple\nretries = 0\n")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", "http://127.0.0.1:9/more")
    with pytest.raises(TriageError, match="No matching distribution"):
        package_index.install_wheel("iree-base-compiler==3.13.0", tmp_path)

    with zipfile.ZipFile(tmp_path / "local-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("local.py", "")
        wheel.writestr("local-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: local\nVersion: 1\n")
        wheel.writestr("local-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("local-1.dist-info/RECORD", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    package_index.install_wheel("local==1", tmp_path / "into")
    assert (tmp_path / "into" / "local.py").exists()


def test_the_page_gives_only_this_platforms_compiler_wheels():
    links = [
        f"iree_base_compiler-{NIGHTLY}-cp311-cp311-manylinux_2_28_x86_64.manylinux_2_28_aarch64.whl",
        "iree_base_compiler-3.15.0rc20261225-cp311-cp311-win_amd64.whl",
        "iree_base_runtime-3.15.0rc20261226-cp311-cp311-manylinux_2_28_x86_64.whl",
        "iree_base_compiler-nonsense.whl",
    ]
    page = "".join(f"<a href=files/{link}>{link}</a><br>" for link in links)
    assert read_nightlies(page, "http://127.0.0.1/page.html") == {NIGHTLY: f"http://127.0.0.1/files/{links[0]}"}


def filling(size, log=None):
    def fill(folder):
        (folder / "content").write_bytes(b"x" * size)
        if log is not None:
            log.append(folder)

    return fill


def installed(root):
    return sorted(path.name for path in (root / "compilers").iterdir())


def test_parallel_workers_install_once(tmp_path):
    installs = []

    def use(_):
        with CompilerCache(tmp_path, 1000).using("1", filling(10, installs)) as folder:
            return (folder / "content").stat().st_size

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(use, range(16))) == {10}
    assert len(installs) == 1


def test_a_failed_install_leaves_nothing(tmp_path):
    def failing(folder):
        filling(10)(folder)
        raise OSError(28, "No space left on device")

    with pytest.raises(DiskFull), CompilerCache(tmp_path, 1000).using("1", failing):
        pass
    assert installed(tmp_path) == []


def test_the_cap_evicts_the_least_recently_used_but_none_in_use(tmp_path):
    cache = CompilerCache(tmp_path, 250)
    with cache.using("held", filling(100)):
        for name in ("old", "new"):
            with cache.using(name, filling(100)):
                pass
    assert installed(tmp_path) == ["held", "new"]


def test_pips_environment_overrides_its_install_section_which_overrides_the_global_one(tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text(
        "[install]\nretries = 2\nproxy = it's\n[global]\nretries = 1\nproxy = a\n[list]\nformat = json\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_RETRIES", "3")
    found = read_pip_settings()
    assert (found["retries"], found["proxy"], found.get("format")) == ("3", "it's", None)
