"""The objects to measure on, as the kernel and the model both get them."""

import argparse
import functools
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfcompare import objects
from bpfcompare.builds import objects_in
from bpfcompare.parallel import each
from bpfcompare.verifier import Verifier, debian_verifier
from bpfkernel import Error, Request, elf
from bpfkernel.host import cache_directory, cached, digest
from kerneltree.comparison import Comparison
from kerneltree.tree import Tree
from kerneltree.verifier import request_for, tree_verifier

_SIDES = ("stock", "ours")


@dataclass(frozen=True)
class Subject:
    # For the user.
    name: str
    # The bytes that are loaded.
    path: Path


@dataclass(frozen=True)
class Corpus:
    """Its requests and verifiers are those of bpf-compare or kernel-selftests,
    so that they share the kernels' answers."""

    subjects: Sequence[Subject]
    request: Callable[[Path], Request]
    # For one of KERNELS.
    verifier: Callable[[str], Verifier]
    # The files of the modules whose types that kernel has.
    modules: Callable[[str], Sequence[Path]] = lambda kernel: ()


@functools.cache
def _preparer_version() -> str:
    sources = sorted(Path(objects.__file__).parent.glob("*.py"))
    return digest(map(Path.read_bytes, [*sources, Path(elf.__file__)]))


def _prepare(builds: Mapping[str, Path]) -> list[Subject]:
    """Takes the builds of one source by their names, and gives those that
    have programs."""
    paths = list(builds.values())

    def fill(directory: Path) -> None:
        prepared = objects.prepare(paths)
        for index, one in enumerate(prepared):
            (directory / f"{index}.o").write_bytes(one.data)
        (directory / "programs.json").write_text(
            json.dumps([one.programs for one in prepared]))

    directory = cached(
        cache_directory() / "prepared" / digest(map(Path.read_bytes, paths)),
        fill, _preparer_version())
    programs = json.loads((directory / "programs.json").read_text())
    return [Subject(name, directory / f"{index}.o")
            for index, name in enumerate(builds) if programs[index]]


def prepared_corpus(sources: Sequence[Mapping[str, Path]],
                    options: argparse.Namespace) -> Corpus:
    return Corpus(
        sum(each("Preparing objects", _prepare, sources, jobs=1), []),
        lambda path: Request(path.read_bytes(), None,
                             seconds=options.time_limit,
                             survey=tuple(options.load_as)),
        lambda kernel: debian_verifier(kernel, options.libbpf, options.jobs))


def _find_objects(inputs: Sequence[Path]) -> Iterator[Path]:
    for path in inputs:
        if path.is_dir():
            yield from (path / name for name in sorted(objects_in(path)))
        elif objects.is_bpf_object(path):
            yield path
        else:
            raise Error(f"{path} is not a BPF object")


def given_corpus(options: argparse.Namespace) -> Corpus:
    """Objects whose paths differ only in a folder "stock" or "ours" are
    prepared together, as bpf-compare does."""
    sources: dict[tuple[str, ...], dict[str, Path]] = defaultdict(dict)
    for path in _find_objects(options.inputs):
        if options.files.search(str(path)):
            source = tuple("" if part in _SIDES else part
                           for part in path.parts)
            sources[source][str(path)] = path
    return prepared_corpus(list(sources.values()), options)


def _module_files(modules: Sequence[bytes]) -> list[Path]:
    """Leaves out those without BTF, which is all before Linux 5.11."""

    def fill(directory: Path) -> None:
        for index, module in enumerate(modules):
            if b".BTF\0" in module:
                (directory / f"{index}.ko").write_bytes(module)

    home = cached(cache_directory() / "btf" / digest(modules), fill)
    return sorted(home.glob("*.ko"))


def tree_corpus(options: argparse.Namespace) -> Corpus:
    tree, subjects = Tree(options.tree), []
    for cpu in options.cpu or ["v3"]:
        comparison = Comparison(tree, options, cpu, check_machine_code=False)
        for side, compiler in zip(_SIDES, (comparison.stock, comparison.ours)):
            if not options.cached_only:
                each(f"{cpu}: compiling with {side}", compiler.compile,
                     comparison.sources, options.jobs)
            subjects += [Subject(f"{side}/{cpu}/{source.name}", path)
                         for source in comparison.sources
                         if (path := compiler.output(source)).exists()]
    return Corpus(subjects, request_for,
                  lambda kernel: tree_verifier(tree, kernel, options.jobs),
                  lambda kernel: _module_files(tree.modules_of(kernel)))
