"""Confines itself, then becomes the given program.

A program of its own, as none of this is safe between fork and exec in a process with threads. It starts once
for every compile, so it imports as little as it can.

    confine.py LIFELINE_FD RULESET_FD SECCOMP_HEX OWN_PROC MEMORY_BYTES FILE_BYTES CPU_SECONDS PROGRAM [ARGUMENT...]
"""

import _signal  # type: ignore[import-not-found]  # `signal` would import enum, and double the start-up time
import ctypes
import fcntl
import os
import resource
import select
import sys

PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
SECCOMP_INSTRUCTION_BYTES = 8
LANDLOCK_CREATE_RULESET = 444
LANDLOCK_ADD_RULE = 445
LANDLOCK_RESTRICT_SELF = 446
LANDLOCK_PATH_BENEATH = 1
LANDLOCK_WRITE_FILE = 1 << 1
LANDLOCK_READ_FILE = 1 << 2
LANDLOCK_TRUNCATE = 1 << 14  # since Linux 6.2
LANDLOCK_SCOPE_ALL = 3  # signals and abstract sockets
CAPABILITY_VERSION = 0x20080522
CAP_DAC_OVERRIDE = 1 << 1

libc = ctypes.CDLL(None, use_errno=True)


class SeccompProgram(ctypes.Structure):
    """The kernel's `struct sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


def checked(result: int) -> None:
    """Raise OSError if a call to the C library failed."""
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def die_with_parent(lifeline: int) -> None:
    """Have the kernel kill this process group when the parent's end of the pipe closes, however the parent ends."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, _signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    closed = select.poll()
    closed.register(lifeline)
    if closed.poll(0):
        os._exit(1)


def die_first_without_memory() -> None:
    """If the machine runs out between two checks of the limit, the kernel kills this process and not the bot."""
    try:
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(score, b"1000")
    except OSError:
        pass  # some containers forbid it


def allow_own_proc(ruleset: int) -> None:
    """Let it read its memory map and status, and name its threads. The parent has another /proc/self, and cannot."""
    rights_by_name = (
        ("maps", LANDLOCK_READ_FILE),
        ("status", LANDLOCK_READ_FILE),
        ("task", LANDLOCK_WRITE_FILE),
        ("task", LANDLOCK_TRUNCATE),
    )
    for name, rights in rights_by_name:
        path = os.open(f"/proc/self/{name}", os.O_PATH)
        os.set_inheritable(path, True)  # once it is closed, the kernel may make a new inode, which has no rule
        added = libc.syscall(LANDLOCK_ADD_RULE, ruleset, LANDLOCK_PATH_BENEATH, (ctypes.c_uint64 * 2)(rights, path), 0)
        if rights != LANDLOCK_TRUNCATE:  # a kernel that does not know it does not forbid it either
            checked(added)


def restrict(ruleset: int, seccomp: bytes) -> None:
    """Drop capabilities, then apply the Landlock ruleset and the seccomp filter."""
    if os.geteuid() == 0:
        # Root keeps only what it needs to read a compiler that another user installed.
        header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
        if libc.capset(header, (ctypes.c_uint32 * 6)(CAP_DAC_OVERRIDE, CAP_DAC_OVERRIDE)) < 0:
            checked(libc.capset(header, (ctypes.c_uint32 * 6)()))
    checked(libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    checked(libc.syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)
    # Kernels before 6.12 have no scopes; the seccomp filter then does most of this work.
    scopes = libc.syscall(LANDLOCK_CREATE_RULESET, (ctypes.c_uint64 * 3)(0, 0, LANDLOCK_SCOPE_ALL), 24, 0)
    if scopes >= 0:
        checked(libc.syscall(LANDLOCK_RESTRICT_SELF, scopes, 0))
    program = SeccompProgram(len(seccomp) // SECCOMP_INSTRUCTION_BYTES, seccomp)
    checked(libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0))


def main(
    lifeline: str, ruleset: str, seccomp: str, own_proc: str, memory: str, file_size: str, cpu: str, *argv: str
) -> None:
    die_with_parent(int(lifeline))
    die_first_without_memory()
    libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans stay its descendants, and so count against its limits
    limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_FSIZE: file_size, resource.RLIMIT_CPU: cpu}
    for limit, value in (*limits.items(), (resource.RLIMIT_CORE, "0")):
        hard = resource.getrlimit(limit)[1]
        lowest = int(value) if hard == resource.RLIM_INFINITY else min(int(value), hard)
        resource.setrlimit(limit, (lowest, lowest))
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    if own_proc:
        allow_own_proc(int(ruleset))
    if ruleset:
        restrict(int(ruleset), bytes.fromhex(seccomp))
    os.execv(argv[0], argv)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except OSError as error:
        print(f"cannot start in the sandbox: {error.strerror}", file=sys.stderr)
        sys.exit(126)
