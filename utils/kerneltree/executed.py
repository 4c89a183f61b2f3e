"""Counts the instructions that packet programs execute, in bpf-run. Maps start
empty, as they do in a test run in the kernel."""

import re
import struct
import subprocess
from pathlib import Path

from bpfcompare.figure import Sample

from .comparison import ProgramPair

PACKET_TYPES = {"xdp", "sched_cls", "sched_act", "socket_filter"}

_TCP, _UDP = 6, 17


class Mismatch(Exception):
    """The two objects do not do the same work, so there is no ratio."""


def _packet(version: int, protocol: int) -> bytes:
    """From 192.0.2.1 or 2001:db8::1, to port 80 of the next address."""
    data = bytes(range(64))
    if protocol == _TCP:
        syn = 2
        segment = struct.pack("!HHIIBBHI", 49152, 80, 1, 0, 0x50, syn, 8192, 0)
    else:
        segment = struct.pack("!HHHH", 49152, 80, 8 + len(data), 0)
    segment += data
    if version == 4:
        network = struct.pack("!HBBHIBBHII", 0x0800, 0x45, 0,
                              20 + len(segment), 0, 64, protocol, 0,
                              0xc0000201, 0xc0000202)
    else:
        prefix = 0x20010db8 << 32
        network = struct.pack("!HIHBBQQQQ", 0x86dd, 6 << 28, len(segment),
                              protocol, 64, prefix, 1, prefix, 2)
    return bytes.fromhex("020000000002 020000000001") + network + segment


_PACKETS = [_packet(version, protocol)
            for version in (4, 6) for protocol in (_TCP, _UDP)]


def _run(interpreter: Path, path: Path, program: str,
         packet: bytes) -> tuple[int, int] | None:
    """The result and the count."""
    done = subprocess.run(
        [interpreter, path, program, "--packet=-", "--count"], input=packet,
        capture_output=True)
    found = re.search(rb"returns (\d+) insns=(\d+)", done.stdout)
    return (int(found[1]), int(found[2])) if found else None


def executed(interpreter: Path, pair: ProgramPair) -> Sample | None:
    """Sums over the packets on which stock's program runs to its end: the
    interpreter lacks most helpers. None if there is no such packet."""
    stock_total = our_total = 0
    for packet in _PACKETS:
        stock = _run(interpreter, pair.objects.stock, pair.name, packet)
        if not stock:
            continue
        ours = _run(interpreter, pair.objects.ours, pair.name, packet)
        if not ours or ours[0] != stock[0]:
            raise Mismatch(f"{pair}: stock's returns {stock[0]}, and ours "
                           + (f"{ours[0]}" if ours else "faults"))
        stock_total += stock[1]
        our_total += ours[1]
    return Sample(str(pair), stock_total, our_total) if stock_total else None
