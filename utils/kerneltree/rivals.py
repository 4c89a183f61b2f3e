"""Newer compilers than the host's, which run in a root of Debian unstable."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from bpfkernel.host import Command, Error, run

from .compiler import Compiler
from .corpus import Source
from .tree import Tree

RIVALS = ("llvm-23", "gcc")

_CHECKOUT = Path(__file__).resolve().parents[2]
_IN_SID = _CHECKOUT / "utils/in-sid"


class ClangInSid(Compiler):
    def _command(self, tool: str) -> Command:
        return [_IN_SID, self.tools / tool]


class StockInSid(ClangInSid):
    def _identify(self) -> list[bytes]:
        return [run([*self._command("clang"), "--version"]).encode()]


class GccInSid(StockInSid):
    def _command(self, tool: str) -> Command:
        return [_IN_SID, "bpf-gcc"]

    def clang_command(self, source: Source) -> Command:
        return [*self._command("clang"), "-mlittle-endian",
                f"-mcpu={self.cpu}", "-O2", "-gbtf", "-mco-re", "-std=gnu17",
                *source.flags, "-idirafter/usr/include", *self.flags, "-c",
                source.path]


def build_in_sid() -> Path:
    """Builds our tools against LLVM 23, and returns their folder."""
    build = _CHECKOUT / "build-sid"
    steps: list[Command] = [
        ["-S", _CHECKOUT, "-B", build, "-G", "Ninja",
         "-DCMAKE_C_COMPILER=clang-23", "-DCMAKE_CXX_COMPILER=clang++-23"],
        ["--build", build]]
    for arguments in steps:
        if subprocess.call([_IN_SID, "cmake", *arguments]):
            raise Error("the build against LLVM 23 failed")
    return build / "bin"


def rival_and_ours(name: str, tree: Tree, our_tools: Path, cpu: str,
                   flags: Sequence[str], our_flags: Sequence[str]
                   ) -> tuple[Compiler, Compiler]:
    # The tree is older than these compilers' warnings. Its Makefile gives GCC
    # a vmlinux.h without relocations.
    shared = ["-w", *flags]
    if name == "gcc":
        shared.append("-DBPF_NO_PRESERVE_ACCESS_INDEX")
        rival: Compiler = GccInSid(tree, Path("/usr/bin"), cpu, shared,
                                   "bpfel")
    else:
        rival = StockInSid(tree, Path("/usr/lib/llvm-23/bin"), cpu, shared,
                           "bpfel")
    return rival, ClangInSid(tree, our_tools, cpu, [*shared, *our_flags],
                             "bpfel")
