"""The two ways to cut a process off from this machine's files and network: Landlock with seccomp, and bubblewrap."""

import ctypes
import errno
import fcntl
import os
import shutil
import subprocess
import termios
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from bot.sandbox.drivers import NO_DRIVER, DriverAccess

ALLOWED_CALLS = (
    *("read", "write", "readv", "writev", "pread64", "pwrite64", "lseek", "sendfile", "copy_file_range"),
    *("open", "openat", "creat", "close", "close_range", "dup", "dup2", "dup3", "pipe", "pipe2", "flock"),
    *("stat", "fstat", "lstat", "newfstatat", "statx", "statfs", "fstatfs", "access", "faccessat", "faccessat2"),
    *("readlink", "readlinkat", "getdents", "getdents64", "getcwd", "chdir", "fchdir", "umask"),
    *("mkdir", "mkdirat", "rmdir", "unlink", "unlinkat", "rename", "renameat", "renameat2"),
    *("ftruncate", "fsync", "fdatasync", "fadvise64"),
    *("brk", "mmap", "mprotect", "mremap", "munmap", "madvise", "msync", "membarrier"),
    *("execve", "fork", "vfork", "wait4", "waitid", "exit", "exit_group", "arch_prctl"),
    *("futex", "set_robust_list", "set_tid_address", "rseq", "sched_yield", "sched_getaffinity", "getcpu"),
    *("rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "rt_sigsuspend", "sigaltstack", "tgkill", "alarm"),
    *("poll", "ppoll", "select", "pselect6", "eventfd2", "epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait"),
    *("timerfd_create", "timerfd_settime", "nanosleep", "clock_nanosleep", "restart_syscall"),
    *("clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage", "getrlimit", "getrandom"),
    *("getpid", "getppid", "gettid", "getpgrp", "getuid", "geteuid", "getgid", "getegid", "getgroups"),
    *("uname", "sysinfo"),
)

_INT = 0xFFFFFFFF
_NEW_NAMESPACES = 0x7E020000  # every CLONE_NEW* flag
_PARENT = 0x8000  # CLONE_PARENT
_DESCRIPTORS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_SET_THREAD_NAME = 15
_IOCTL_KIND = 0xFF00

# Each is a call, the place of an argument, a mask for it, and the value that it must then have.
ALLOWED_WITH = (
    ("clone", 0, _NEW_NAMESPACES | _PARENT, 0),
    ("prlimit64", 0, _INT, 0),  # its own limits, and no other process's
    ("sched_setaffinity", 0, _INT, 0),
    ("prctl", 0, _INT, _SET_THREAD_NAME),
    *(("fcntl", 1, _INT, command) for command in _DESCRIPTORS),  # not F_SETOWN, which signals any process
    *(("ioctl", 1, _INT, request) for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX)),
)

# Programs and libraries only. The rest of /usr and /etc can hold an application's secrets.
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/etc/alternatives"),
    *("/etc/ld.so.cache", "/proc/cpuinfo", "/sys/devices/system/cpu", "/dev/urandom"),
)

_DENIED_CALLS = (
    *("socket", "socketpair", "io_uring_setup"),  # the network
    *("setsid", "setpgid", "unshare", "setns"),  # leaving the process group
    *("kill", "tkill", "pidfd_send_signal", "ptrace", "process_vm_readv", "process_vm_writev"),  # other processes
    *("keyctl", "add_key", "request_key", "bpf", "perf_event_open", "userfaultfd"),
    *("shmget", "shmat", "msgget", "semget", "mq_open", "memfd_create"),  # memory that outlives it or evades its limit
    *("mount", "fsopen"),  # the same, in a tmpfs
    *("truncate", "chown", "lchown", "fchownat", "setxattr", "lsetxattr", "removexattr"),  # Landlock misses these
)
# Linkers call these on their output and stop if they fail, so they succeed and do nothing.
_IGNORED_CALLS = ("chmod", "fchmod", "fchmodat", "utime", "utimes", "utimensat")


@cache
def has_landlock() -> bool:
    try:
        import landlock

        with _landlock_calls():
            return landlock.landlock_abi_version() >= 1 and has_seccomp()
    except (OSError, ImportError):
        return False


@cache
def has_seccomp() -> bool:
    try:
        return bool(seccomp_filter())
    except (OSError, RuntimeError, ImportError):
        return False


@cache
def has_bubblewrap() -> bool:
    if not shutil.which("bwrap"):
        return False
    with bubblewrap([], []) as (command, inherited):
        return subprocess.run([*command, "/bin/true"], capture_output=True, pass_fds=inherited).returncode == 0


@contextmanager
def _landlock_calls() -> Iterator[None]:
    """Makes the landlock package raise OSError when one of its calls fails, and only then."""
    ctypes.set_errno(0)  # it judges a call by errno alone, which an earlier call may have left set
    try:
        yield
    except ValueError:  # to explain a failure it parses the kernel's release, and cannot read one like 6.1.112+
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno())) from None


@contextmanager
def landlock_ruleset(readable: Sequence[Path], scratch: Path, driver: DriverAccess = NO_DRIVER) -> Iterator[int]:
    """The file descriptor of a ruleset that allows reading `readable` and writing `scratch`. confine.py applies it."""
    from landlock import FSAccess, Ruleset

    with _landlock_calls():
        ruleset = Ruleset()
    special = FSAccess.MAKE_SYM | FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_FIFO
    try:
        with _landlock_calls():
            for path in filter(Path.exists, (*map(Path, SYSTEM), *readable, *driver.readable)):
                listing = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
                ruleset.allow(path, rules=FSAccess.READ_FILE | FSAccess.EXECUTE | listing)
            for node in (os.devnull, *driver.nodes):
                ruleset.allow(node, rules=FSAccess.all_file() & ~FSAccess.EXECUTE)
            ruleset.allow(scratch, rules=FSAccess.all() & ~special & ~FSAccess.EXECUTE)
        yield ruleset._fd
    finally:
        os.close(ruleset._fd)


@cache
def seccomp_filter(strict: bool = False, driver: DriverAccess = NO_DRIVER) -> bytes:
    """The compiled filter of system calls.

    `strict` is for a stranger's program, which gets only the calls that a compiler, or `driver`, is known to need.
    """
    import pyseccomp

    # A C library takes ENOSYS for an old kernel, and falls back on the calls that are allowed.
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.ENOSYS) if strict else pyseccomp.ALLOW)
    for call in _DENIED_CALLS:
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
    for call in _IGNORED_CALLS:
        rules.add_rule(pyseccomp.ERRNO(0), call)
    if strict:
        for call in (*ALLOWED_CALLS, *driver.calls):
            rules.add_rule(pyseccomp.ALLOW, call)
        ioctls = (("ioctl", 1, _IOCTL_KIND, kind << 8) for kind in driver.ioctl_kinds)
        for call, place, mask, value in (*ALLOWED_WITH, *ioctls):
            rules.add_rule(pyseccomp.ALLOW, call, pyseccomp.Arg(place, pyseccomp.MASKED_EQ, mask, value))
    # Through a pipe, which holds far more than the filter, so that a full temp folder cannot disable the sandbox.
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as exported:
        with os.fdopen(writing, "wb") as pipe:
            rules.export_bpf(pipe)
        return exported.read()


@contextmanager
def bubblewrap(
    readable: Sequence[Path], writable: Sequence[Path], strict: bool = False, driver: DriverAccess = NO_DRIVER
) -> Iterator[tuple[list[str], list[int]]]:
    """The start of a command line that runs the rest of it in empty namespaces, and the descriptors that it needs."""
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    for path in (*SYSTEM, *map(str, (*readable, *driver.readable))):
        if not path.startswith(("/proc/", "/dev/")):
            command += ["--ro-bind-try", path, path]
    for path in map(str, writable):
        command += ["--bind", path, path]
    for path in map(str, driver.nodes):
        command += ["--dev-bind", path, path]
    command += ["--remount-ro", "/dev", "--remount-ro", "/"]
    if not has_seccomp():
        yield [*command, "--"], []
        return
    # Namespaces alone would leave it ways to hold memory that no process is charged for.
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(seccomp_filter(strict, driver))
        yield [*command, "--seccomp", str(reading), "--"], [reading]
