"""Loads BPF objects into Debian's kernels under QEMU, and runs each program
once on a packet.

The status is 0 if every program meets the expectation, which by default is
that the verifier accepts it. A guest stays up for five minutes after its last
use, so only the first call waits for a boot.
"""

import argparse
import dataclasses
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import rejection, stops
from .debian import (KERNELS, choose_kernels, debian_kernel, kernel_number,
                     version)
from .guest import Guest, stop_guests
from .host import VERSION, Error, note, regex, tail
from .image import kernel_btf
from .libbpf import LIBBPFS
from .protocol import PACKET, Program, Request, Verdict
from .system import debian_system


def number(text: str) -> int:
    return int(text, 0) % 2**32


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--version", action="version", version=VERSION)
    add("objects", nargs="*", default=["-"], metavar="OBJECT",
        help="default: standard input")
    add("--kernel", action="append",
        help=f"{', '.join(KERNELS)} or all; may be repeated (default: "
             "$BPF_KERNELS, or else 6.12,6.1)")
    add("--from", dest="oldest", type=version, metavar="X.Y",
        help="leave out the kernels before this version")
    add("--libbpf", choices=LIBBPFS,
        help="Debian 12's, or that of Debian unstable (default: current on "
             "the newest kernel, system on the others)")
    add("--program", metavar="NAME", help="load only this program")
    add("--packet", type=bytes.fromhex, default=PACKET, metavar="HEX",
        help="default: the 64 bytes 00 01 02 ...")
    add("--target-btf", type=Path, metavar="FILE",
        help="relocate against this BTF in place of the kernel's")
    add("--uncreated", metavar="PREFIX",
        help="do not create the maps whose names start with this")
    add("--loader", type=Path, metavar="FILE",
        help="only run this static executable, with the paths of the object "
             "and of the target BTF; expect the status 0")
    add("--time-limit", type=int, default=Request.seconds, metavar="SECONDS",
        help="for verifying one program (default: %(default)s)")
    add("--globals", action="store_true",
        help="print the data sections after the run, in hexadecimal")
    add("-v", "--verbose", action="store_true",
        help="print every step of the verifier")
    add("--save-btf", type=Path, metavar="FILE",
        help="only write the BTF of one kernel there, for bpf-verify --btf")
    add("--stop", action="store_true", help="only power off the guests")
    expect = parser.add_mutually_exclusive_group().add_argument
    expect("--returns", type=number, metavar="N",
           help="expect each program to return this")
    expect("--rejected", type=regex, metavar="REGEX",
           help="expect the verifier to reject each program with this message")
    options = parser.parse_args()
    if options.time_limit < 1:
        parser.error("the time limit must be at least 1")
    if options.loader and (options.returns is not None or options.rejected):
        parser.error("with --loader, the expectation is the status 0")
    if ("-" in options.objects and not (options.stop or options.save_btf)
            and sys.stdin.isatty()):
        parser.error("name an object, or pipe one in")
    return options


def _describe(program: Program) -> str:
    if program.verdict != Verdict.ACCEPTED:
        return f"{program.verdict}: {program.reason}"
    outcome = ("loads" if program.retval is None
               else f"returns {program.retval}")
    return (f"{outcome} ({program.slots} slots, {program.processed} verifier "
            "instructions)")


def _unmet(program: Program, options: argparse.Namespace) -> str | None:
    """The expectation that the program fails, if any."""
    if options.rejected:
        if (program.verdict != Verdict.REJECTED
                or not options.rejected.search(program.log)):
            return f"be rejected with '{options.rejected.pattern}'"
    elif program.verdict != Verdict.ACCEPTED:
        return "load"
    elif options.returns not in (None, program.retval):
        return f"return {options.returns}"
    return None


def _log_with_path(guest: Guest, request: Request, program: Program) -> str:
    if request.log_level:
        return program.log
    again = dataclasses.replace(request, program=program.name, log_level=1)
    return guest.load(again)[0].log


def _report(title: str, guest: Guest, request: Request, program: Program,
            options: argparse.Namespace) -> bool:
    if request.loader:
        print(f"{program.log}{title}: the loader's status is {program.retval}")
        return program.retval == 0
    unmet, why = _unmet(program, options), tail(program.warnings, 40)
    if unmet and program.verdict == Verdict.REJECTED:
        log = _log_with_path(guest, request, program)
        sys.stdout.flush()
        note(rejection.headline(request.object, program, log))
        why = rejection.end_of_path(log)
    if options.verbose:
        print(program.warnings + program.log, end="")
    print(f"{title}: {program.name or 'object'} {_describe(program)}",
          flush=True)
    for stop in stops.read_stops(program.sections.get(stops.SECTION, b"")):
        print(f"{title}: {program.name} {stop}")
    if options.globals:
        for section, contents in program.sections.items():
            print(f"  {section}: {contents.hex(' ')}")
    if unmet:
        note(f"{title}: expected {program.name or 'the object'} to {unmet}")
        if why and not options.verbose:
            note(why)
    return not unmet


def main() -> int:
    options = _parse_arguments()
    if options.stop and not options.kernel:
        stop_guests()
        return 0
    kernels = choose_kernels(options.kernel, options.oldest)
    if options.stop:
        for kernel in kernels:
            stop_guests(kernel_number(kernel))
        return 0
    if options.save_btf:
        if len(kernels) > 1:
            raise Error("--save-btf needs one kernel, as in --kernel 6.12")
        shutil.copyfile(kernel_btf(debian_kernel(kernels[0]).image),
                        options.save_btf)
        return 0

    target_btf = options.target_btf and options.target_btf.read_bytes()
    loader = options.loader and options.loader.read_bytes()
    requests = {}
    for name in options.objects:
        data = (sys.stdin.buffer.read() if name == "-"
                else Path(name).read_bytes())
        if not data.startswith(b"\x7fELF"):
            raise Error(f"{'the input' if name == '-' else name} "
                        "is not an ELF object")
        requests[name] = Request(
            data, options.packet, options.program, target_btf,
            2 if options.verbose else 0, options.time_limit, loader,
            options.uncreated)

    passed = True
    with ThreadPoolExecutor() as pool:
        guests = [Guest(system) for system in pool.map(
            debian_system, kernels, [options.libbpf] * len(kernels))]
        for name, request in requests.items():
            answers = pool.map(Guest.load, guests, [request] * len(guests))
            for kernel, guest, programs in zip(kernels, guests, answers):
                title = f"Linux {kernel_number(kernel)}"
                if len(requests) > 1:
                    title = f"{name}: {title}"
                for program in programs:
                    passed &= _report(title, guest, request, program, options)
    return 0 if passed else 1
