"""Loads and runs BPF objects in Debian's kernels, inside QEMU guests.

    with Guest(debian_system("6.12")) as guest:
        for program in guest.load(Request(Path("xdp.o").read_bytes())):
            print(program.name, program.verdict, program.retval)
"""

from .guest import Guest
from .host import Error
from .protocol import PACKET, Program, Request, Verdict
from .system import KERNELS, System, debian_system

__all__ = ["Error", "Guest", "KERNELS", "PACKET", "Program", "Request",
           "System", "Verdict", "debian_system"]
