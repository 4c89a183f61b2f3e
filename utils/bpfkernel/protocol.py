"""Requests to the agent and its answers. agent/Wire.h has the format."""

import enum
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

PACKET = bytes(range(64))
# The newest kernels follow a rejection with a long text that starts so.
EXPLANATION = "\nVerification failed: "

_HEADER = struct.Struct("<16sI")
# The lines that may follow the verifier's message.
_AFTER_MESSAGE = re.compile(r"processed |verification time |stack depth "
                            r"|subprog .* insns_self |(cur|old) state:")


@dataclass(frozen=True)
class Request:
    """Loads each program of an object on its own, with fresh maps."""

    object: bytes
    # What the test run gets, as its context if the program's type is syscall.
    # None only loads.
    packet: bytes | None = PACKET
    # The only program to load.
    program: str | None = None
    # BTF, raw or in an ELF file, to relocate against in place of the kernel's.
    target_btf: bytes | None = None
    # 1 adds the path to a rejection to the log, and 2 every step. Both are
    # slow, and Linux 6.1 rejects a program whose log passes 16 MiB.
    log_level: int = 0
    # For the verification of one program.
    seconds: int = 120
    # A static executable to use in place of our loader. It gets the paths of
    # the object and the target BTF, and is reported as one program: its output
    # is the log, and its exit status the retval.
    loader: bytes | None = None
    # Maps whose names start with this are not created, as when an application
    # turns a feature off.
    uncreated: str | None = None
    # Loads all programs in one go, runs none, and gives them the help of
    # agent/Help.h, by these rules of the form PATTERN=SECTION.
    survey: tuple[str, ...] | None = None

    def encode(self) -> bytes:
        fields = {"packet": self.packet,
                  "program": self.program.encode() if self.program else None,
                  "target-btf": self.target_btf,
                  "log-level": b"%d" % self.log_level,
                  "seconds": b"%d" % self.seconds,
                  "loader": self.loader,
                  "uncreated":
                      self.uncreated.encode() if self.uncreated else None,
                  "survey": None if self.survey is None
                  else "\n".join(self.survey).encode(),
                  "object": self.object}
        return b"".join(_HEADER.pack(name.encode(), len(value)) + value
                        for name, value in fields.items() if value is not None)


class Verdict(enum.StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    # libbpf or the kernel gave up outside the verifier, or refused the BTF.
    UNLOADABLE = "unloadable"
    TIMEOUT = "timeout"


@dataclass
class Program:
    """What became of one program. An object that cannot be opened yields one
    that has no name."""

    name: str = ""
    # As libbpf spells it: "xdp", "sched_cls".
    type: str = ""
    verdict: Verdict = Verdict.UNLOADABLE
    log: str = ""
    # libbpf's warnings.
    warnings: str = ""
    # What a survey did to load it.
    help: list[str] = field(default_factory=list)
    # Of the program and the functions that it calls.
    slots: int = 0
    jit_bytes: int = 0
    # None unless the program was run; the kernel cannot run every type.
    retval: int | None = None
    packet: bytes = b""
    # The global variables after the run, by section: ".bss", ".data".
    sections: dict[str, bytes] = field(default_factory=dict)

    @property
    def processed(self) -> int:
        """How many instructions the verifier walked."""
        found = re.search(r"^processed (\d+) insns", self.log, re.M)
        return int(found[1]) if found else 0

    @property
    def stack_depth(self) -> int:
        """Bytes of stack, summed over the functions."""
        found = re.search(r"^stack depth ([\d+]+)$", self.log, re.M)
        # The newest kernels give each function a line.
        return sum(map(int, found[1].split("+") if found else re.findall(
            r"^subprog \d+ .* stack (\d+)$", self.log, re.M)))

    @property
    def reason(self) -> str:
        """Why the program was not accepted, in one line."""
        if self.verdict == Verdict.REJECTED:
            messages = self.log.partition(EXPLANATION)[0]
            for line in reversed(messages.splitlines()):
                if line and not _AFTER_MESSAGE.match(line):
                    return line
        if self.verdict == Verdict.TIMEOUT:
            return "the verifier did not finish in time"
        return next((line for line in self.warnings.splitlines()
                     if "Retrying without BTF" not in line), "")


def _read(stream: BinaryIO, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise ConnectionResetError
    return data


def read_programs(stream: BinaryIO) -> Iterator[Program]:
    program, section = Program(), ""
    while True:
        padded, size = _HEADER.unpack(_read(stream, _HEADER.size))
        name, value = padded.rstrip(b"\0").decode(), _read(stream, size)
        text = value.decode(errors="replace")
        if name in ("name", "type", "log", "warnings"):
            setattr(program, name, text)
        elif name in ("slots", "jit_bytes", "retval"):
            setattr(program, name, int(text))
        elif name == "help":
            program.help += text.splitlines()
        elif name == "packet":
            program.packet = value
        elif name == "section":
            section = text
        elif name == "contents":
            program.sections[section] = value
        elif name == "verdict":
            program.verdict = Verdict(text)
            yield program
            program = Program()
        elif name == "end":
            return
