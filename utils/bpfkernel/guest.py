"""A running kernel that serves requests.

No process on the host looks after a guest. QEMU listens on a socket in the
guest's directory; a client locks the directory for one request, and boots the
guest if nothing answers. The agent powers off when it has long been idle.
"""

import contextlib
import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from .host import Error, cache_directory, locked, run, tail
from .protocol import Program, Request, Verdict, read_programs
from .system import System

_IDLE_SECONDS = 300
# Allows for a boot, and for libbpf's own work, on a busy host.
_GRACE_SECONDS = 300


class Guest:
    """All Guests of one system share one virtual machine, across threads and
    processes. A private Guest has its own, which ends with it."""

    def __init__(self, system: System, private: bool = False) -> None:
        self._system = system
        self._cleanup = contextlib.ExitStack()
        home = system.initramfs.parent
        if private:
            home = Path(self._cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="bpf-guest-")))
            self._cleanup.callback(self.stop)
        self._directory = home / "guest"
        self._directory.mkdir(exist_ok=True)

    def __enter__(self) -> "Guest":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def load(self, request: Request,
             on_program: Callable[[], None] = lambda: None) -> list[Program]:
        with locked(self._directory):
            # The second try is for a guest that was just powering off.
            for _ in range(2):
                with contextlib.suppress(ConnectionError):
                    return self._exchange(request, on_program)
            console = self._directory / "console.log"
            raise Error("the guest's kernel stopped:\n" + tail(
                console.read_text(encoding="utf-8", errors="replace")))

    def stop(self) -> None:
        """Powers the machine off. The next request boots it again."""
        with locked(self._directory):
            self._quit()

    def _exchange(self, request: Request,
                  on_program: Callable[[], None]) -> list[Program]:
        # A client that died or gave up has left the agent in mid-request.
        busy = self._directory / "busy"
        if busy.exists():
            self._quit()
        busy.touch()
        programs = []
        with self._connect_agent() as agent, agent.makefile("rb") as answers:
            agent.settimeout(request.seconds + _GRACE_SECONDS)
            try:
                agent.sendall(request.encode())
                for program in read_programs(answers):
                    programs.append(program)
                    on_program()
            except TimeoutError:
                self._quit()
                programs.append(Program(verdict=Verdict.TIMEOUT))
        busy.unlink()
        return programs

    def _connect_agent(self) -> socket.socket:
        try:
            return self._connect("agent")
        except (ConnectionRefusedError, FileNotFoundError):
            self._boot()
            return self._connect("agent")

    def _boot(self) -> None:
        with self._listen("agent") as agent, \
                self._listen("monitor") as monitor:
            sockets = {"agent": agent.fileno(), "monitor": monitor.fileno()}
            command = [*self._system.qemu_command(
                           arguments=f"-- {_IDLE_SECONDS}"),
                       "-daemonize", "-mon", "monitor",
                       "-device", "virtserialport,chardev=agent,name=agent"]
            for name, fd in sockets.items():
                command += ["-chardev",
                            f"socket,id={name},fd={fd},server=on,wait=off"]
            run(command, self._directory, list(sockets.values()))

    def _quit(self) -> None:
        with contextlib.suppress(ConnectionError, FileNotFoundError), \
                self._connect("monitor") as monitor:
            monitor.sendall(b"quit\n")
            while monitor.recv(4096):
                pass
        (self._directory / "agent").unlink(missing_ok=True)

    @contextlib.contextmanager
    def _address(self, name: str) -> Iterator[str]:
        """A socket's path may have only 107 bytes; this one is short."""
        directory = os.open(self._directory, os.O_PATH)
        try:
            yield f"/proc/self/fd/{directory}/{name}"
        finally:
            os.close(directory)

    def _listen(self, name: str) -> socket.socket:
        (self._directory / name).unlink(missing_ok=True)
        with self._address(name) as address:
            return socket.create_server(address, family=socket.AF_UNIX)

    def _connect(self, name: str) -> socket.socket:
        with socket.socket(socket.AF_UNIX) as client, \
                self._address(name) as address:
            client.connect(address)
            return client.dup()


def stop_guests(number: str = "*") -> None:
    """Powers off the shared guests of Linux X.Y, or all of them, whichever
    agent they run. Nothing is downloaded or built for it."""
    for directory in cache_directory().glob(f"agents/{number}.*/guest"):
        Guest(System(Path(), directory.with_name("initramfs"))).stop()
