"""Chooses the device for a run that needs a GPU: one of this machine's or, in the service, one of any worker's."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NoReturn

from bot.builds.compilers import Compilers
from bot.diagnosis.phrases import contains_any
from bot.diagnosis.runtime_log import read_status
from bot.execution.devices import DeviceFault, LocalDevices
from bot.model.build import Build
from bot.model.gpu import Device, Gpu, GpuLack
from bot.model.gpu_access import MoveToDevice, WorkerDevices
from bot.model.run import Run
from bot.note import Note, listing, literally, note
from bot.resources import read_toml


class NoGpu(Exception):
    """A module could not be run on the GPU that it needs."""

    def __init__(self, lack: GpuLack, why: Note | None = None) -> None:
        self.lack, self.why = lack, why

    @classmethod
    def at_fault(cls, clause: str) -> "NoGpu":
        """`clause` is the message of a DeviceFault."""
        ours, _, printed = clause.partition(": ")
        why = f"The bot's GPU gave no answer, as {literally(ours)}"
        return cls(GpuLack.FAULT, note(f"{why}: {{}}.", printed) if printed else note(f"{why}."))


class Gpus:
    """The devices that one job can have modules run on."""

    def __init__(self, compilers: Compilers, of_workers: Callable[[], WorkerDevices] | None) -> None:
        """Without `of_workers`, they are this machine's."""
        self.local = LocalDevices(compilers)
        self._drivers = compilers.sandbox.settings.triage_devices
        self._of_workers = of_workers

    @cached_property
    def _workers(self) -> WorkerDevices | None:
        return self._of_workers() if self._of_workers else None

    def choose(self, gpu: Gpu, build: Build) -> Device:
        """The device for a build's module, which is the same one for every build. Raises NoGpu."""
        if build.is_foreign:
            raise NoGpu(GpuLack.FAULT, note("A pull request's build is never given one."))
        devices = self._devices(gpu.driver)
        fitting = [device for device in devices if device.can_run(gpu)]
        if not fitting:
            names = list(dict.fromkeys(device.name for device in devices))
            raise NoGpu(GpuLack.DEVICE, listing("It is not built for the bot's {}.", names) if names else None)
        if not gpu.has_consent:
            raise NoGpu(GpuLack.CONSENT, note("Unasked, the bot's GPU runs only what a maintainer posted."))
        return min(fitting, key=lambda device: self._rank(device, gpu))

    def is_here(self, device: Device) -> bool:
        """Whether this job may use the device itself."""
        return self._workers is None or self._workers.own == device.key

    def leave_to_its_worker(self, device: Device, last_fault: str | None) -> NoReturn:
        """Raise MoveToDevice or NoGpu, for a run that is not cached on a device that is not here.

        `last_fault` is why the device last gave no answer for it, if it did so.
        """
        workers = self._workers
        assert workers
        if device.key in workers.visited and last_fault:
            raise NoGpu.at_fault(last_fault)
        if device not in workers.live:
            raise NoGpu(GpuLack.DEVICE)
        if workers.may_move and device.key not in workers.visited:
            raise MoveToDevice(device)
        raise NoGpu(GpuLack.TURN, note("It waits for the bot's {}.", device.name))

    def _devices(self, driver: str) -> Sequence[Device]:
        if self._workers:
            return [device for device in (*self._workers.live, *self._workers.gone) if device.driver == driver]
        if driver not in self._drivers:
            return []
        try:
            return self.local.of(driver)
        except DeviceFault as fault:
            raise NoGpu.at_fault(str(fault)) from None

    def _rank(self, device: Device, gpu: Gpu) -> tuple[bool, int, bool, str]:
        """The lowest is chosen: one within reach, then the likest to the reporter's, then one that is hardware."""
        workers = self._workers
        is_out_of_reach = workers is not None and device not in workers.live and device.key not in workers.visited
        return is_out_of_reach, len(device.unlike(gpu)), device.name.startswith("llvmpipe"), device.key


def require_an_answer(run: Run, for_hang: bool) -> None:
    """Raise DeviceFault if a run on a GPU tells of the device or of a limit, and not of the module."""
    if run.limit and not (for_hang and run.timed_out):
        raise DeviceFault(f"the run was stopped at {run.limit}")
    if why := run.why_it_cannot_run_here:
        raise DeviceFault(why)
    if run.exit_code > 0 and contains_any(run.log, read_toml("gpus.toml")["errors"]["of_the_device"]):
        failure = read_status(run.log)
        error = failure.error[:200] if failure else ""
        raise DeviceFault(f"it is missing, busy, lost or full, or lacks what the module needs: {error}")
