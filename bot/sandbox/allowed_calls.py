"""The system calls that a stranger's program may make. Landlock still decides which files they reach."""

import fcntl
import termios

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

_INT, _NEW_NAMESPACES, _PARENT = 0xFFFFFFFF, 0x7E020000, 0x8000
_DESCRIPTORS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
_SET_THREAD_NAME = 15

# Each is a call, the place of an argument, a mask for it, and the value that it must then have.
ALLOWED_WITH = (
    ("clone", 0, _NEW_NAMESPACES | _PARENT, 0),
    ("prlimit64", 0, _INT, 0),  # its own limits, and no other process's
    ("sched_setaffinity", 0, _INT, 0),
    ("prctl", 0, _INT, _SET_THREAD_NAME),
    *(("fcntl", 1, _INT, command) for command in _DESCRIPTORS),  # not F_SETOWN, which signals any process
    *(("ioctl", 1, _INT, request) for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX)),
)
