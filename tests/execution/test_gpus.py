"""Reports of a run on a GPU: without one, and with a software driver in the real sandbox."""

import fcntl
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from bot.builds.catalog import Catalog
from bot.comment.render import render_comment
from bot.execution import run_module
from bot.execution.gpus import Gpus, NoGpu
from bot.followups.bisection import bisect
from bot.followups.investigation import investigate
from bot.model.build import Release
from bot.model.gpu import GPU_NAME, Device, Gpu, chip_named
from bot.model.gpu_access import Consent, WorkerDevices
from bot.model.status import Status
from bot.report.report import read_report
from bot.sandbox import isolation
from bot.service.doctor import Health, check_devices
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Folder
from bot.triage.planning.reproducers import pair_up
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, NEWEST, triaged
from tests.support.gpus import RIGHT, SOFTWARE_DRIVER, VULKAN, WITH_A_DEVICE, gpu_report, needs_a_device
from tests.support.runs import run_report
from tests.support.service import wait_for

H100 = Device("cuda", "NVIDIA H100 80GB HBM3", "580.1", "sm_90")
MI300X = Device("hip", "AMD Instinct MI300X", "6.4.1", "gfx942")
RADEON = Device("vulkan", "AMD Radeon RX 7900 XTX (RADV NAVI31)", "Mesa 24.0", "gfx1100")


@pytest.fixture
def call_of(settings, tmp_path):
    return lambda issue: pair_up(collect_materials(read_report(issue), Folder(tmp_path, settings), 1))[0].call


@pytest.mark.parametrize(
    ("flags", "device", "needed"),
    [
        ("--iree-hal-target-device=hip --iree-hip-target=gfx942", "hip://3", ("hip", "gfx942")),
        ("--iree-hal-target-backends=rocm --iree-rocm-target-chip=gfx90a", "rocm", ("hip", "gfx90a")),
        ("--iree-hal-target-device=hip --iree-rocm-target=MI300X", "hip", ("hip", "gfx942")),
        ("--iree-hal-target-backends=cuda", "cuda", ("cuda", "")),
        ("--iree-hal-target-backends=cuda --iree-hal-cuda-llvm-target-arch=sm_86", "cuda:0", ("cuda", "sm_86")),
        ("--iree-hal-target-backends=vulkan-spirv --iree-vulkan-target=rdna3", "vulkan", ("vulkan", "gfx1100")),
        ("--iree-hal-target-device=vulkan --iree-vulkan-target=vp_android_baseline_2022", "vulkan", ("vulkan", "")),
        ("--iree-hal-target-backends=metal-spirv", "metal", None),
        ("--iree-hal-target-backends=cuda", "vulkan", None),
        ("--iree-hal-target-backends=cuda", "local-task", None),
    ],
)
def test_the_gpu_is_read_from_the_flags(call_of, flags, device, needed):
    call = call_of(gpu_report(device=device, flags=flags.split()))

    assert (call.gpu and (call.gpu.driver, call.gpu.chip)) == needed
    assert call.needs_another_machine == (needed is None)


def test_a_drivers_switches_are_passed_on_and_its_libraries_are_not(call_of):
    flags = ["--device=hip", "--input=4xf32=1", "--hip_use_streams=false", "--hip_dylib_path=/tmp/lib"]

    call = call_of(run_report(GOOD_IR, flags, flags=["--iree-hal-target-device=hip"]))

    assert call.flags == tuple(flags[:3]) and call.flags_for_the_cpu == ("--input=4xf32=1",)


@pytest.mark.parametrize(
    ("device", "runs", "does_not_run"),
    [
        (H100, ["", "sm_90", "sm_80", "ampere"], ["sm_100", "sm_120", "sm_100a"]),
        (MI300X, ["gfx942", "mi325x"], ["gfx90a", "gfx950"]),
        (RADEON, ["", "rdna3"], ["valhall4", "sm_80"]),
    ],
)
def test_a_module_runs_only_on_the_chip_that_it_is_built_for(device, runs, does_not_run):
    assert all(device.can_run(Gpu(device.driver, chip_named(target))) for target in runs)
    assert not any(device.can_run(Gpu(device.driver, chip_named(target))) for target in does_not_run)


@pytest.mark.parametrize(
    ("device", "said", "unlike"),
    [
        (H100, "Wrong on an NVIDIA h100 (sm_90)", []),
        (H100, "Right on the H100, wrong on an RTX 4090 and an A10", ["RTX 4090", "A10"]),
        (MI300X, "On our MI300X, with an AMD EPYC", []),
        (MI300X, "On MI325X (gfx942)", ["MI325X"]),
        (RADEON, "My Radeon 7900XTX", []),
        (RADEON, "My RX 7900 XT", ["RX 7900 XT"]),
        (RADEON, "On an Intel iGPU, and on Mali-G715", ["Intel", "Mali"]),
    ],
)
def test_the_reporters_model_is_told_from_the_bots(device, said, unlike):
    assert device.unlike(Gpu(device.driver, named=tuple(GPU_NAME.findall(said)))) == unlike


def test_without_a_device_the_comment_names_it_and_the_command(bench):
    flags = ("--iree-hal-target-device=hip", "--iree-hip-target=gfx942")
    issue = replace(gpu_report(RIGHT, "hip", flags), repository="acme/widget", number=7)

    triage = triaged(bench, issue)

    comment = render_comment(triage)
    assert triage.is_worth_saying and triage.labels == ("triage: inconclusive", "needs: gpu")
    assert f"### Compiles on {NEWEST}, and needs an AMD GPU to run" in comment and "(`gfx942`)" in comment
    assert "`TRIAGE_DEVICES=hip iree-triage run acme/widget#7`" in comment


def test_a_driver_that_is_listed_and_missing_is_the_bots_limit(settings, engine):
    settings = settings.model_copy(update={"triage_devices": ("vulkan",)})
    with pytest.MonkeyPatch.context() as patch, asked_for(settings, engine) as bench:
        patch.setenv("VK_ICD_FILENAMES", "/nowhere.json")
        triage, [check] = triaged(bench, gpu_report()), check_devices(settings)

    assert triage.status is Status.INCONCLUSIVE and "sees no vulkan device" in render_comment(triage)
    assert check.health is Health.FAULT and "sees no vulkan device" in check.found


def test_a_pull_requests_build_gets_no_device_and_hardware_comes_before_software(bench):
    class Foreign(Release):
        is_foreign = True

    software = Device("vulkan", "llvmpipe", "Mesa 24.0")
    gpus = Gpus(bench.compilers, lambda: WorkerDevices(live=(software, RADEON)))
    needed = Gpu("vulkan", has_consent=True)

    assert gpus.choose(needed, Release(NEWEST)) == RADEON
    assert gpus.choose(replace(needed, named=("lavapipe",)), Release(NEWEST)) == software
    with pytest.raises(NoGpu):
        gpus.choose(needed, Foreign(NEWEST))


def asked_for(settings, engine, **options):
    return Workbench(settings, engine, gpu_consent=lambda: Consent(is_for_everything=True), **options)


def runs_on_the_device(triage):
    return [run for run in triage.runs if run.device]


@needs_a_device
@pytest.mark.slow
class TestWithADevice:
    @pytest.fixture
    def settings(self, settings, monkeypatch):
        monkeypatch.setenv("VK_ICD_FILENAMES", str(SOFTWARE_DRIVER))
        return settings.model_copy(update={"triage_devices": ("vulkan",)})

    @pytest.fixture
    def bench(self, settings, engine):
        with asked_for(settings, engine) as bench:
            yield bench

    @pytest.fixture
    def module_runs(self, monkeypatch):
        """Each run of an issue's module. A function that is put in `spoil` changes the one of that number."""
        really_run, made, spoil = run_module.run_module, [], {}

        def run(*arguments):
            made.append(really_run(*arguments))
            return spoil.get(len(made), lambda run: run)(made[-1])

        monkeypatch.setattr(run_module, "run_module", run)
        return made, spoil

    @pytest.fixture
    def spoil_on(self, monkeypatch):
        """Makes one release's results wrong on the device, for want of a known miscompile for this driver."""
        really_run = run_module.run_module

        def run(version, *arguments):
            made = really_run(*arguments)
            return _zeroed(made) if made.build == Release(version) and "vulkan" in str(made.argv) else made

        return lambda version: monkeypatch.setattr(run_module, "run_module", partial(run, version))

    @pytest.mark.parametrize("sandbox", ["landlock", "bubblewrap"])
    def test_a_wrong_result_is_reproduced_from_the_command_line(self, command, tmp_path, sandbox):
        if not getattr(isolation, f"has_{sandbox}")():
            pytest.skip(f"{sandbox} does not work here")
        issue = gpu_report()
        (tmp_path / "issue.md").write_text(f"# {issue.title}\n\n{issue.body}")

        answer = json.loads(
            command("run", tmp_path / "issue.md", "--json", TRIAGE_SANDBOX=sandbox, **WITH_A_DEVICE).stdout
        )

        [device] = [run["device"] for run in answer["runs"] if run["step"] == "run"]
        assert (answer["status"], answer["labels"]) == ("reproduced", ["triage: reproduced"])
        assert device["name"].startswith("llvmpipe") and device["version"].startswith("Mesa")
        assert "**Device:** llvmpipe" in answer["comment"] and "driver Mesa" in answer["comment"]

    def test_a_right_result_is_not_reproduced_and_a_release_that_hides_the_driver_is_no_control(self, bench):
        triage = triaged(bench, gpu_report(RIGHT, version="3.11.0"))

        comment = render_comment(triage)
        assert triage.status is Status.NOT_REPRODUCED and triage.case.controls == ()
        assert "3.11.0 gives no control" in comment and "did not show on" not in comment

    def test_a_pass_on_another_model_settles_nothing(self, bench):
        triage = triaged(bench, gpu_report(RIGHT, more="This is on an RTX 4090."))

        comment = render_comment(triage)
        assert triage.labels == ("triage: inconclusive", "needs: gpu") and triage.is_worth_saying
        assert "the report is of `RTX 4090`" in comment and "**Device:** llvmpipe" in comment

    def test_a_control_that_fails_on_the_same_device_gives_a_proof_on_any_model(self, bench, spoil_on):
        spoil_on("3.12.0")

        triage = triaged(bench, gpu_report(RIGHT, version="3.12.0", more="This is on an RTX 4090."))

        assert triage.status is Status.REPRODUCER_FIXED and "needs: gpu" not in triage.labels
        assert triage.failing_control.run.device == triage.current.run.device is not None

    def test_an_older_release_on_the_device_gives_the_right_answer(self, bench, spoil_on):
        spoil_on(NEWEST)
        call, said = ("--device=vulkan", "--input=4xf32=1 2 3 4"), "The results are wrong. It worked in 3.12.0."

        triage = triaged(bench, run_report(GOOD_IR, call, flags=VULKAN, more=said))

        assert triage.status is Status.REPRODUCED and "expected 2, got 0" in triage.error

    def test_a_regression_on_the_device_is_bisected_and_the_cpu_is_seen_to_be_right(self, bench, spoil_on, monkeypatch):
        spoil_on(NEWEST)
        monkeypatch.setattr(Catalog, "releases", lambda _: list(map(Release, ("3.11.0", "3.12.0", NEWEST))))
        triage = triaged(bench, gpu_report(RIGHT))

        bisection, investigation = bisect(triage, bench), investigate(triage, bench)

        assert (bisection.before, bisection.first_bad) == ("3.12.0", NEWEST)
        assert [clue.kind for clue in investigation.clues] == ["backend"]

    def test_a_module_for_another_chip_is_not_run(self, bench):
        triage = triaged(bench, gpu_report(RIGHT, flags=(*VULKAN, "--iree-vulkan-target=rdna3")))

        assert triage.status is Status.INCONCLUSIVE and not runs_on_the_device(triage)
        assert "It is not built for the bot's `llvmpipe" in render_comment(triage)

    def test_a_pass_counts_only_if_it_is_repeated(self, bench, module_runs):
        _, spoil = module_runs
        spoil[3] = _zeroed  # the second is with the reporter's own --expected_output

        triage = triaged(bench, gpu_report(RIGHT))

        assert triage.status is Status.REPRODUCED
        assert "the same run passed once before it went wrong" in render_comment(triage)

    def test_results_are_cached_by_the_drivers_version(self, settings, engine, module_runs, monkeypatch):
        made, _ = module_runs

        def count_runs():
            with asked_for(settings, engine) as bench:
                triaged(bench, gpu_report())
            return len(made)

        first, again = count_runs(), count_runs()
        monkeypatch.setattr("bot.execution.devices.Device", lambda driver, name, _, chip: Device(driver, name, "2"))

        assert (first, again, count_runs()) == (1, 1, 2)

    def test_a_failure_is_not_believed_once_a_known_good_module_fails_too(self, bench, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setattr("bot.execution.devices._KNOWN_INPUT", "4xf32=0")
            broken = triaged(bench, gpu_report())

        assert broken.status is Status.INCONCLUSIVE and "a known-good module fails" in render_comment(broken)
        assert triaged(bench, gpu_report()).status is Status.REPRODUCED  # the fault was not cached

    def test_running_out_of_memory_is_the_bots_limit(self, bench):
        call = ("--device=vulkan", "--input=3000000000xf32=1", "--expected_output=3000000000xf32=2")

        triage = triaged(bench, run_report(GOOD_IR.replace("4xf32", "?xf32"), call, flags=VULKAN))

        assert triage.status is Status.INCONCLUSIVE and "The bot's GPU gave no answer" in render_comment(triage)

    def test_a_run_waits_while_another_has_the_device(self, bench, module_runs):
        made, _ = module_runs
        with ThreadPoolExecutor() as pool:
            with (bench.settings.triage_cache_dir / "gpu.lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                triage = pool.submit(triaged, bench, gpu_report())
                wait_for(lambda: _is_awaited(lock))
                assert not made
            assert triage.result().status is Status.REPRODUCED

    def test_doctor_runs_a_module_on_each_device(self, settings):
        [check] = check_devices(settings)

        assert check.health is Health.OK and "runs on llvmpipe" in check.found


def _zeroed(run):
    return replace(run, results=tuple(replace(result, data=bytes(len(result.data))) for result in run.results))


def _is_awaited(lock):
    inode = f":{os.fstat(lock.fileno()).st_ino} "
    return any("->" in line and inode in line for line in Path("/proc/locks").read_text().splitlines())
