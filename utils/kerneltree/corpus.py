"""The kernel tree's BPF sources, each with the flags of its own Makefile."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import NEWEST
from bpfkernel.host import Error

from .tree import Tree

SETS = ("selftests", "applications")


@dataclass(frozen=True)
class Source:
    set: str
    name: str
    path: Path
    flags: tuple[str, ...]
    # The old samples are compiled for the host, then go through opt and llc.
    via_llc: bool = False
    # Files that are compiled likewise, and linked with it.
    linked: tuple[Path, ...] = ()


_TARGET = ["-D__TARGET_ARCH_x86", "-Wno-compare-distinct-pointer-types"]
_STRICT = ["-Wall", "-Werror"]
# The Makefiles fall back on the host's headers.
_HOST = ["-idirafter/usr/include/x86_64-linux-gnu"]


def _includes(base: Path, *directories: str) -> list[str]:
    return [f"-I{base / directory}" for directory in directories]


def _makefile(directory: Path) -> str:
    return (directory / "Makefile").read_text(encoding="utf-8")


def _selftest_flags(tree: Tree, cpu: str) -> list[str]:
    flags = [*_STRICT, *_TARGET, f"-I{tree.include}", f"-I{tree.selftests}",
             f"-I{tree.source}/tools/include/uapi", *_HOST]
    if tree.name == NEWEST:
        setting = _makefile(tree.selftests).partition("\nBPF_CFLAGS =")[2]
        flags += re.findall(r"\s(-(?:std=|f|Wno-)\S+)",
                            setting.partition("\n\n")[0].partition("#")[0])
        flags += [*_includes(tree.source, "tools/include"),
                  *_includes(tree.selftests, "libarena/include")]
    if cpu >= "v3":
        flags.append("-DENABLE_ATOMICS_TESTS")
    return flags


def _selftests(tree: Tree, cpu: str) -> Iterator[Source]:
    flags = _selftest_flags(tree, cpu)
    own = dict(re.findall(r"^progs/(\S+)-CFLAGS := (.*)$",
                          _makefile(tree.selftests), re.M))
    for path in sorted(tree.selftests.glob("progs/*.c")):
        yield Source("selftests", path.stem, path,
                     (*flags, *own.get(path.name, "").split()))


def _linked_selftests(tree: Tree, cpu: str) -> Iterator[Source]:
    """Those whose objects do not load until they are linked."""
    def linked(name: str, paths: Sequence[Path], *flags: str) -> Source:
        return Source("selftests", f"linked-{name}", paths[0],
                      (*_selftest_flags(tree, cpu), *flags),
                      linked=tuple(paths[1:]))

    for name, objects in re.findall(r"^(\w+)\.skel\.h-deps := (\S+ .*)$",
                                    _makefile(tree.selftests), re.M):
        yield linked(name, [tree.selftests / "progs" / f"{stem}.c" for stem
                            in re.findall(r"(\w+)\.bpf\.o", objects)])

    library = tree.selftests / "libarena"
    # In another order, the linker gives the variables wrong offsets.
    paths = [path for folder in ("src", "selftests")
             for path in sorted(library.glob(f"{folder}/*.bpf.c"))]
    makefile = _makefile(library)
    quiet = re.findall(r"^override BPF_CFLAGS \+= (-W\S+)$", makefile, re.M)
    sanitizer = " ".join(re.findall(r"^ASAN_FLAGS \+?= (.*)$", makefile, re.M))
    yield linked("libarena", paths, *quiet)
    yield linked("libarena_asan", paths, *quiet, *sanitizer.split(),
                 "-DBPF_ARENA_ASAN")


def _old_sample_flags(tree: Tree) -> list[str]:
    common, generated = tree.common_headers, tree.headers
    flags = ["-nostdinc", "-w", "-D__KERNEL__", "-D__BPF_TRACING__", *_TARGET,
             "-fno-stack-protector", "-fno-asynchronous-unwind-tables",
             *_includes(common, "arch/x86/include"),
             *_includes(generated, "arch/x86/include/generated"),
             *_includes(common, "include"), *_includes(generated, "include"),
             *_includes(common, "arch/x86/include/uapi"),
             *_includes(generated, "arch/x86/include/generated/uapi"),
             *_includes(common, "include/uapi"),
             *_includes(generated, "include/generated/uapi"),
             f"-I{tree.selftests}", f"-I{tree.include}",
             *_includes(tree.source, "samples/bpf"),
             "-idirafter/usr/lib/clang/22/include", *_HOST,
             "-idirafter/usr/include"]
    for header in ("linux/compiler-version.h", "linux/kconfig.h",
                   "asm_goto_workaround.h"):
        flags += ["-include", header]
    return flags


def _applications(tree: Tree) -> Iterator[Source]:
    def group(prefix: str, pattern: str, flags: Sequence[str],
              via_llc: bool = False) -> Iterator[Source]:
        for path in sorted(tree.source.glob(pattern)):
            name = f"{prefix}-{path.stem.removesuffix('.bpf')}"
            yield Source("applications", name, path, tuple(flags), via_llc)

    source, generated = tree.source, tree.application_include
    libbpf = [f"-I{tree.include}", *_includes(source, "tools/include/uapi")]
    unconfigured = [*_includes(generated, "unconfigured"), *libbpf]

    yield from group("samples", "samples/bpf/*.bpf.c", [
        *_TARGET, *_includes(source, "include", "samples/bpf",
                             "tools/include"),
        f"-I{tree.include}", f"-I{generated}", *_HOST])
    for pattern in "samples/bpf/*_kern.c", "samples/bpf/parse_*.c":
        yield from group("llc", pattern, _old_sample_flags(tree), via_llc=True)
    yield from group("scx", "tools/sched_ext/*.bpf.c", [
        *_TARGET, *_includes(source / "tools/sched_ext/include", ".",
                             "bpf-compat"),
        *unconfigured, *_includes(source, "include"), *_HOST,
        # scx_flatcg calls a function by a name that it does not have.
        "-Dtime_before=vtime_before"])
    yield from group("perf", "tools/perf/util/bpf_skel/*.bpf.c", [
        *_STRICT, *_includes(source, "tools/perf/util/bpf_skel/vmlinux"),
        *libbpf, *_HOST])
    yield from group("hid", "drivers/hid/bpf/progs/*.bpf.c",
                     [*_STRICT, *unconfigured])
    yield from group("bpftool", "tools/bpf/bpftool/skeleton/*.bpf.c",
                     ["-fno-stack-protector", *libbpf])
    yield from group("tools", "tools/bpf/runqslower/*.bpf.c", libbpf)
    yield from group("preload", "kernel/bpf/preload/iterators/*.bpf.c", libbpf)


def sources(tree: Tree, cpu: str, pattern: re.Pattern[str]) -> list[Source]:
    """Those whose SET/NAME matches. The newest tree gives only selftests."""
    others = (_linked_selftests(tree, cpu) if tree.name == NEWEST
              else _applications(tree))
    chosen = [source for source in (*_selftests(tree, cpu), *others)
              if pattern.search(f"{source.set}/{source.name}")]
    if not chosen:
        raise Error(f"no file matches '{pattern.pattern}'")
    return chosen
