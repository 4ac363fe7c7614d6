"""Confines itself as far as the kernel allows, starts the snippet, and ends what that leaves behind.

It runs with -I -S, so that nothing of the project's runs first. Its first line of output says what held:
the snippet starts later, and so cannot forge it.
"""

import json
import os
import signal
import struct
import sys

NEW_MOUNTS, NEW_IPC, NEW_USER, NEW_PIDS, NEW_NETWORK = 0x20000, 0x8000000, 0x10000000, 0x20000000, 0x40000000
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC, MS_BIND, MS_PRIVATE = 1, 2, 4, 8, 0x1000, 0x40000
AT_FDCWD, AT_RECURSIVE = -100, 0x8000
SET_PDEATHSIG, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 36, 38
# These calls have the same numbers on every processor that hc is built for.
MOUNT_SETATTR, LANDLOCK_CREATE, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT = 442, 444, 445, 446
WRITE_FILE, REMOVE_AND_MAKE, REFER, TRUNCATE, RESOLVE_UNIX = 1 << 1, 0x1FF0, 1 << 13, 1 << 14, 1 << 16
BIND_AND_CONNECT_TCP = ABSTRACT_SOCKETS_AND_SIGNALS = 3

with open(sys.argv[1], encoding="utf-8") as settings_file:
    settings = json.load(settings_file)
mechanisms: "list[str]" = []
limits: "dict[str, int]" = {}


def call(function: str, *arguments: "int | bytes | None") -> int:
    """Call Linux's C library, or raise OSError."""
    if sys.platform != "linux":
        raise OSError("not Linux")
    try:
        import ctypes

        target = getattr(ctypes.CDLL(None, use_errno=True), function)
    except (ImportError, AttributeError) as error:
        raise OSError(str(error)) from error
    result: int = target(*[ctypes.c_long(a) if isinstance(a, int) else a for a in arguments])
    if result < 0:
        raise OSError(ctypes.get_errno(), function + ": " + os.strerror(ctypes.get_errno()))
    return result


def granted(function: str, *arguments: "int | bytes | None") -> bool:
    try:
        call(function, *arguments)
    except OSError:
        return False
    return True


def enter_user_namespace() -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", NEW_USER)
    for name, text in ("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1"):
        with open("/proc/self/" + name, "w") as file:
            file.write(text)


def enter_namespaces() -> None:
    if sys.platform != "linux" or "namespaces" in settings["without"]:
        return
    granted("getpid")  # loads ctypes once, for the child too
    # Some systems grant the namespace but not its maps, and there is no way back, so a child tries first.
    if os.fork() == 0:
        try:
            enter_user_namespace()
            os._exit(0)
        finally:
            os._exit(1)
    if os.wait()[1] != 0:
        return
    enter_user_namespace()
    mechanisms.append("user_namespace")
    for name, flag in ("network", NEW_NETWORK), ("pid", NEW_PIDS), ("ipc", NEW_IPC):
        if granted("unshare", flag):
            mechanisms.append(name + "_namespace")


def freeze_mounts() -> None:
    if "user_namespace" not in mechanisms or not granted("unshare", NEW_MOUNTS):
        return
    read_only = struct.pack("QQQQ", MS_RDONLY, 0, MS_PRIVATE, 0)
    if not granted("syscall", MOUNT_SETATTR, AT_FDCWD, b"/", AT_RECURSIVE, read_only, len(read_only)):
        return
    scratch = os.fsencode(settings["scratch"])
    call("mount", b"scratch", scratch, b"tmpfs", MS_NOSUID | MS_NODEV, b"mode=700,size=%d" % settings["scratch_bytes"])
    limits["scratch_bytes"] = settings["scratch_bytes"]
    mechanisms.append("read_only_mounts")
    # multiprocessing keeps its locks there.
    if not any(path.startswith("/dev/shm/") for path in [settings["scratch"], sys.executable, *settings["roots"]]):
        granted("mount", scratch, b"/dev/shm", None, MS_BIND, None)
    if "pid_namespace" in mechanisms:
        granted("mount", b"proc", b"/proc", b"proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, None)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # the inherited one is on a writable mount


def drop_privileges() -> bool:
    """Keep even root from raising a limit or undoing a mount."""
    version_3 = struct.pack("Ii", 0x20080522, 0)
    if granted("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0) and granted("capset", version_3, bytes(24)):
        mechanisms.append("no_privileges")
        return True
    if "user_namespace" in mechanisms:
        raise OSError("cannot give up the namespace's privileges")
    return False


def enter_landlock() -> int:
    """Return the version of Landlock that now holds, or 0."""
    if "landlock" in settings["without"]:
        return 0
    try:
        abi = call("syscall", LANDLOCK_CREATE, None, 0, 1)
        writes = WRITE_FILE | REMOVE_AND_MAKE | REFER * (abi >= 2) | TRUNCATE * (abi >= 3) | RESOLVE_UNIX * (abi >= 9)
        network, scopes = BIND_AND_CONNECT_TCP * (abi >= 4), ABSTRACT_SOCKETS_AND_SIGNALS * (abi >= 6)
        handled = struct.pack("QQQ", writes, network, scopes)
        ruleset = call("syscall", LANDLOCK_CREATE, handled, len(handled), 0)
        for path, access in (settings["scratch"], writes), (os.devnull, writes & (WRITE_FILE | TRUNCATE)):
            call("syscall", LANDLOCK_ADD_RULE, ruleset, 1, struct.pack("=Qi", access, os.open(path, os.O_PATH)), 0)
        call("syscall", LANDLOCK_RESTRICT, ruleset, 0)
    except OSError:
        return 0
    mechanisms.append("landlock")
    return abi


def set_limits() -> None:
    import resource

    wanted = {
        "file_bytes": resource.RLIMIT_FSIZE,
        "open_files": resource.RLIMIT_NOFILE,
        "cpu_seconds": resource.RLIMIT_CPU,
    }
    if sys.platform == "linux":
        # Unlike RLIMIT_AS, this leaves out libraries and mere reservations, of which numpy has many.
        wanted["memory_bytes"] = resource.RLIMIT_DATA
        # Elsewhere the count takes in all of the user's processes, and root is exempt.
        release = [int(part) for part in os.uname().release.replace("-", ".").split(".")[:2] if part.isdigit()]
        if "user_namespace" in mechanisms and os.getuid() != 0 and release >= [5, 14]:
            wanted["processes"] = resource.RLIMIT_NPROC
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for name, kind in wanted.items():
        hard = resource.getrlimit(kind)[1]
        limits[name] = settings[name] if hard == resource.RLIM_INFINITY else min(settings[name], hard)
        resource.setrlimit(kind, (limits[name], limits[name]))


def report(landlock: int) -> None:
    """Say what holds, and exit if that is less than was required."""
    isolated, frozen = "network_namespace" in mechanisms, "read_only_mounts" in mechanisms
    held = {
        "network": "none" if isolated else "tcp_blocked" if landlock >= 4 else "open",
        "writes": "scratch_only" if frozen or landlock >= 3 else "open",
        "metadata": "scratch_only" if frozen else "open",
        "unix_sockets": "scratch_only" if landlock >= 9 else "open",
        "parent_environment": "hidden" if landlock or "user_namespace" in mechanisms else "open",
        "children": "contained" if "pid_namespace" in mechanisms else "tracked",
        "mechanisms": mechanisms,
    }
    refused = settings["require"] and (held["network"], held["writes"]) != ("none", "scratch_only")
    os.write(1, json.dumps({"confinement": held, "limits": limits, "refused": refused}).encode() + b"\n")
    if refused:
        sys.exit(1)


def become_snippet() -> None:
    os.setsid()
    freeze_mounts()
    os.chdir(settings["scratch"])
    landlock = enter_landlock() if drop_privileges() else 0
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    set_limits()
    report(landlock)
    os.execv(settings["argv"][0], settings["argv"])


def wait_for(child: int) -> int:
    """Reap orphans until the child ends. SIGTERM, from hc or at its death, kills the child."""
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == child:
            return status
        if pid == 0 and signal.sigwait([signal.SIGCHLD, signal.SIGTERM]) == signal.SIGTERM:
            os.kill(child, signal.SIGKILL)


def kill_group(leader: int) -> None:
    try:
        os.killpg(leader, signal.SIGKILL)
    except OSError:
        return  # it is empty


def kill_orphans() -> None:
    """Kill the children that this process has adopted, and then theirs."""
    while True:
        try:
            if os.waitpid(-1, os.WNOHANG)[0] != 0:
                continue
        except ChildProcessError:
            return
        for pid in filter(str.isdigit, os.listdir("/proc")):
            try:
                with open(f"/proc/{pid}/stat", "rb") as stat:
                    if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                        os.kill(int(pid), signal.SIGKILL)
            except (OSError, IndexError):
                continue


def supervise() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, lambda *_: None)  # some systems drop a signal that has no handler
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD, signal.SIGTERM])
    enter_namespaces()
    granted("prctl", SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    granted("prctl", SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        granted("prctl", SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        # The first process of a namespace ignores signals, and all the others end with it.
        snippet = os.fork() if "pid_namespace" in mechanisms else 0
        if snippet == 0:
            become_snippet()
        os.write(writer, b"%d" % wait_for(snippet))
        os._exit(0)
    os.close(writer)
    status = wait_for(child)
    kill_group(child)
    kill_orphans()
    status = int(os.read(reader, 16) or status)
    if os.WIFSIGNALED(status):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if os.WTERMSIG(status) != signal.SIGKILL:
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


if os.name == "posix":
    supervise()
else:
    import subprocess

    report(0)
    sys.exit(subprocess.call(settings["argv"], cwd=settings["scratch"]))
