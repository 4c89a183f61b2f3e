"""The oracle: what a file's entry points return on this machine."""

import signal
from collections.abc import Sequence
from pathlib import Path

from .configuration import Configuration
from .outcome import BuildFailure, Status
from .process import first_error, run_limited, timed_out
from .program import Runner

_BUILD_SECONDS = 120

_CALL = {
    Runner.INTERPRETER: """
  _Static_assert(sizeof(NAME()) == 8, "NAME must return a 64-bit integer");
  __builtin_printf("%llu\\n", (unsigned long long)NAME());
""",
    Runner.KERNEL: """
  {
    _Alignas(8) unsigned char bytes[64];
    for (int i = 0; i < 64; i++)
      bytes[i] = i;
    unsigned long data = (unsigned long)bytes;
    struct xdp_md context = {data, data + 64, data, .ingress_ifindex = 1};
    __builtin_printf("%u\\n", NAME(&context));
  }
"""}


def run_natively(clang: Path, source: Path, entries: Sequence[str],
                 runner: Runner, configuration: Configuration, scratch: Path,
                 sanitize: bool, seconds: float) -> dict[str, int]:
    harness, executable = scratch / "harness.c", scratch / "native"
    calls = "".join(_CALL[runner].replace("NAME", name) for name in entries)
    harness.write_text(f"int main(void) {{{calls}}}\n", encoding="utf-8")

    order = f"__ORDER_{configuration.byte_order.upper()}_ENDIAN__"
    command: list[str | Path] = [
        clang, "-O0", "-w", "-DTARGET_LAYOUT", f"-DTARGET_ORDER={order}",
        *(flag for flag in configuration.flags
          if flag.startswith(("-D", "-I", "-f", "-std="))),
        "-include", source, harness, "-o", executable, "-lm"]
    if sanitize:
        command += ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
        if runner is Runner.KERNEL:
            # Packet headers are misaligned by design.
            command.append("-fno-sanitize=alignment")
    built = run_limited(command, _BUILD_SECONDS)
    if built.returncode:
        raise BuildFailure(Status.INVALID, "the native build failed: "
                           + first_error(built.stderr))

    done = run_limited([executable], seconds)
    if timed_out(done):
        raise BuildFailure(Status.MEANINGLESS, "it does not end")
    if done.returncode == -signal.SIGILL:
        raise BuildFailure(Status.MEANINGLESS,
                           "it traps or has undefined behaviour")
    results = done.stdout.split()
    if done.returncode or len(results) != len(entries):
        raise BuildFailure(Status.MEANINGLESS, "it ends with status "
                           f"{done.returncode} and {len(results)} results")
    return dict(zip(entries, map(int, results)))
