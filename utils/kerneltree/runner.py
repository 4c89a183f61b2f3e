"""Runs a built test_progs in a guest, and reads its results."""

import os
import re
import shlex
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import System
from bpfkernel.host import Error, tail
from bpfkernel.initramfs import module_files, write_initramfs

from .tree import MODULES, Tree

# The status of a test and of each TEST/SUBTEST: OK, FAIL, SKIP or UNFINISHED.
Results = dict[str, str]

# test_progs has no watchdog of its own.
_SECONDS_PER_TEST = 600
_STARTED = "test_progs starts"
_RESULT = re.compile(r"#\d+(?:/\d+)? +(.+):(OK|FAIL|SKIP)\b")


@dataclass(frozen=True)
class Flavour:
    """The Makefile builds test_progs once for each CPU."""

    name: str

    @property
    def executable(self) -> str:
        return f"test_progs-{self.name}" if self.name else "test_progs"


def _job(tree: Tree, flavour: Flavour, tests: Sequence[str]) -> str:
    """Tests write to their directory and put uprobes on its programs, so the
    guest makes one in its own memory."""
    top = Path("/tree") / tree.selftests.relative_to(tree.root)
    built = top / flavour.name
    copied = ["urandom_read", "liburandom_read.so", "uprobe_multi"]
    linked = [path.name for pattern in (
                  "*.bpf.o", "*.ko", "*.sh", "btf_dump_test_case_*.c",
                  "progs", "bpftool", "sign-file", "xdp_synproxy")
              for path in (tree.selftests / flavour.name).glob(pattern)]
    work = f"/tmp/bpf/{flavour.name}"
    commands = [
        ["modprobe", "--all", *MODULES],
        ["mkdir", "-p", work],
        ["ln", "-s", f"{top}/tools", "/tmp/bpf"],
        ["cd", work],
        ["cp", *(f"{built}/{name}" for name in copied), "."],
        ["ln", "-s", *(f"{built}/{name}" for name in linked), "."],
        # test_progs goes to its flavour's directory by itself.
        ["cd", "/tmp/bpf"],
        ["cp", f"{top}/{flavour.executable}", "."],
        ["echo", _STARTED],
        [f"./{flavour.executable}", f"--allow={','.join(tests)}"]]
    return "set -e\n" + "".join(f"{shlex.join(line)}\n" for line in commands)


def _system(tree: Tree, job: str, directory: Path) -> System:
    host_files = [Path("/etc/protocols"), Path("/etc/services"),
                  *Path("/etc/iproute2").glob("*")]
    write_initramfs(directory / "initramfs", {
        "init": Path(__file__).with_name("guest-init").read_bytes(),
        "busybox": Path("/bin/busybox").read_bytes(),
        "job": job.encode(),
        "etc/hosts": b"127.0.0.1 localhost\n",
        "etc/passwd": b"root:x:0:0::/root:/bin/sh\n",
        f"boot/{tree.kernel.config.name}": tree.kernel.config.read_bytes(),
        **{str(path.relative_to("/")): path.read_bytes()
           for path in host_files if path.is_file()},
        **module_files(tree.kernel.modules(["9pnet_virtio", "9p"]))})
    return System(tree.kernel.image, directory / "initramfs")


def _guest_output(tree: Tree, job: str) -> Iterator[str]:
    """Ends with the kernel's messages. Kills a guest that falls silent."""
    with tempfile.TemporaryDirectory(prefix="bpf-guest-") as name:
        directory = Path(name)
        command = [*_system(tree, job, directory).qemu_command(cpus=2),
                   "-chardev", "stdio,id=job",
                   "-device", "virtconsole,chardev=job"]
        for tag, path in (("usr", "/usr"), ("tree", os.fspath(tree.root)),
                          ("alternatives", "/etc/alternatives")):
            command += ["-virtfs", f"local,path={path},mount_tag={tag},"
                        "security_model=none,multidevs=remap,readonly=on"]
        with subprocess.Popen(
                command, cwd=directory, stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                encoding="utf-8", errors="replace") as qemu:
            assert qemu.stdout
            try:
                while True:
                    watchdog = threading.Timer(_SECONDS_PER_TEST, qemu.kill)
                    watchdog.start()
                    line = qemu.stdout.readline()
                    watchdog.cancel()
                    if not line:
                        break
                    # The user's interrupt is no result of the test's.
                    if re.match("qemu.*: terminating on signal", line):
                        raise KeyboardInterrupt
                    yield line
            finally:
                qemu.kill()
        for console in directory.glob("console.log"):
            yield console.read_text(encoding="utf-8", errors="replace")


def run_tests(tree: Tree, flavour: Flavour,
              tests: Sequence[str]) -> Iterator[tuple[str, Results, str]]:
    """Yields each test with its results and its output. The tests must be in
    test_progs' order. After one that takes the guest down, the rest get a new
    guest."""
    pending = list(tests)
    while pending:
        results: Results = {}
        log, started, count = "", False, len(pending)
        for line in _guest_output(tree, _job(tree, flavour, pending)):
            log += line
            started |= line.strip() == _STARTED
            found = _RESULT.search(line)
            if found and pending and found[1].split("/")[0] == pending[0]:
                results[found[1]] = found[2]
                if found[1] == pending[0]:
                    yield pending.pop(0), results, log
                    results, log = {}, ""
        if not started:
            raise Error("the guest could not start test_progs:\n" + tail(log))
        # On a signal, test_progs has reported the guilty test before it dies.
        blamed = "Caught signal" in log and len(pending) < count
        if pending and not blamed:
            results[pending[0]] = "UNFINISHED"
            yield pending.pop(0), results, log
