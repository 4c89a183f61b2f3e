"""Builds test_progs with the kernel's Makefile and a given clang, and runs it.
Results are kept with that compiler's objects."""

import json
import re
import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bpfkernel.host import Error, locked, note, write_whole
from bpfkernel.progress import Progress

from .compiler import Compiler
from .runner import Flavour, Results, run_tests
from .tree import Tree

FLAVOURS = {"v2": Flavour("no_alu32"), "v3": Flavour(""),
            "v4": Flavour("cpuv4")}

# These take many minutes. The first two run the verifier to its limit on
# purpose, and the others load no compiler's output.
_TOO_SLOW = re.compile(r"verif_scale_loop3_fail|verifier_loops1|reg_bounds_.*")


def test_names(tree: Tree, pattern: re.Pattern[str]) -> list[str]:
    """Those that match, in no particular order."""
    names = [name for path in tree.selftests.glob("prog_tests/*.c")
             for name in re.findall(
                 r"^void (?:serial_)?test_(\w+)\((?:void)?\)",
                 path.read_text(encoding="utf-8", errors="replace"), re.M)
             if pattern.search(name) and not _TOO_SLOW.fullmatch(name)]
    if not names:
        raise Error(f"no test matches '{pattern.pattern}'")
    return names


class TestProgs:
    def __init__(self, tree: Tree, compiler: Compiler, title: str,
                 jobs: int) -> None:
        self._tree, self._compiler = tree, compiler
        self._title, self._jobs = title, jobs
        self._flavour = FLAVOURS[compiler.cpu]
        # Holds TEST.json and TEST.log.
        self.directory = compiler.directory / "test_progs"
        self.directory.mkdir(exist_ok=True)

    def results(self, tests: Sequence[str]) -> Results:
        """Runs only the tests that have no result yet."""
        self.run([test for test in tests
                  if not (self.directory / f"{test}.json").exists()])
        merged: Results = {}
        for test in sorted(tests):
            merged |= json.loads((self.directory / f"{test}.json").read_text())
        return merged

    def run(self, tests: Sequence[str]) -> None:
        if not tests:
            return
        progress = Progress(f"{self._title}: testing", len(tests))

        def run_share(share: Sequence[str]) -> None:
            for test, results, log in run_tests(self._tree, self._flavour,
                                                share):
                write_whole(self.directory / f"{test}.log", log)
                write_whole(self.directory / f"{test}.json",
                            json.dumps(results))
                progress.advance()

        # All compilers build in the one tree.
        with locked(self._tree.home / "test_progs"):
            self._build()
            listed = (self._tree.selftests / "prog_tests/tests.h").read_text()
            ordered = sorted(tests, key=lambda test: listed.index(f"({test})"))
            with ThreadPoolExecutor(self._jobs) as pool:
                list(pool.map(run_share, [ordered[first::self._jobs]
                                          for first in range(self._jobs)]))

    def _build(self) -> None:
        tree, compiler = self._tree, self._compiler
        tree.build_helpers(
            "bpf_testmod.ko", "bpf_test_no_cfi.ko", "bpf_test_modorder_x.ko",
            "bpf_test_modorder_y.ko", "urandom_read", "uprobe_multi",
            "sign-file")
        built = tree.selftests / self._flavour.name
        built.mkdir(exist_ok=True)
        # make does not notice a change of compiler.
        stamp = built / "compiler-identity"
        if not stamp.exists() or stamp.read_text() != compiler.identity:
            for stale in built.glob("*.bpf.o"):
                stale.unlink()
            stamp.write_text(compiler.identity)
        log = compiler.directory / "make.log"
        note(f"{self._title}: building {self._flavour.executable} "
             f"(progress is in {log})")
        tree.make(shlex.join([str(compiler.tools / "clang"), *compiler.flags]),
                  [self._flavour.executable], log, self._jobs)
