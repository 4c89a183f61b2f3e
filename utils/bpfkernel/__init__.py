"""Loads and runs BPF objects in Debian's kernels, inside QEMU guests.

    with Guest(debian_system("6.12")) as guest:
        for program in guest.load(Request(Path("xdp.o").read_bytes())):
            print(program.name, program.verdict, program.retval)
"""

from .debian import (KERNELS, NEWEST, choose_kernels, kernel_name,
                     kernel_number)
from .guest import Guest
from .host import Error
from .libbpf import LIBBPFS
from .protocol import PACKET, Program, Request, Verdict
from .system import System, debian_system

__all__ = ["Error", "Guest", "KERNELS", "LIBBPFS", "NEWEST", "PACKET",
           "Program", "Request", "System", "Verdict", "choose_kernels",
           "debian_system", "kernel_name", "kernel_number"]
