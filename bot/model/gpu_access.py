"""What one job may do with GPUs: which runs have a maintainer's consent, and where the devices are."""

from dataclasses import dataclass

from bot.model.gpu import Device


@dataclass(frozen=True)
class Consent:
    """Which runs may have a GPU, besides those that maintainers pasted or attached."""

    is_for_everything: bool = False  # the person at the command line has asked
    digests: frozenset[str] = frozenset()  # of the runs that a maintainer's command covers
    is_for_added_flags: bool = False  # they are a maintainer's own
    reporter_is_a_maintainer: bool = False


@dataclass(frozen=True)
class WorkerDevices:
    """The devices of a service's workers, as one job sees them. It can use one only from that device's queue."""

    live: tuple[Device, ...] = ()
    gone: tuple[Device, ...] = ()  # their workers are, and their cached results still count
    own: str = ""  # the key of the device from whose queue the job came
    visited: tuple[str, ...] = ()  # the keys of those to which it has been sent, and will not be again
    may_move: bool = False  # to a device's queue; otherwise it goes on without the run


class MoveToDevice(Exception):
    """Ends a job that needs a run which is not cached, so that it can start over in that device's queue."""

    def __init__(self, device: Device) -> None:
        self.device = device
