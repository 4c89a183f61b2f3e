"""Makes unsafe programs out of safe ones, by leaving out one check.

Comments in the program say where the check is missing and what it guarded.
The kernel may accept it all the same: it bounds a global only by its section.
"""

import contextlib
import dataclasses
import enum
import random
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from ..program import Generator, Program
from .source import Source


class Check(enum.StrEnum):
    BOUNDS = "bounds check"
    MASK = "mask"
    NULL = "null check"
    PACKET = "packet check"
    RELEASE = "release"


@dataclasses.dataclass(frozen=True)
class Removal:
    check: Check
    # The first line of a file is 1.
    line: int
    # The accesses that relied on it, or for a release the acquisition.
    guarded: list[int]


def find_removals(text: str) -> dict[str, Removal]:
    """Those in a file of programs, by their entry points."""
    lines = list(enumerate(text.splitlines(), 1))
    return {found[1]: Removal(Check(found[2]), number,
                              [other for other, access in lines
                               if _guarded_mark(found[1]) in access])
            for number, line in lines
            if (found := re.search(r"/\* (\w+) lacks a (.*?) \*/", line))}


def _guarded_mark(entry: str) -> str:
    return f"/* {entry} needs it */"


class CheckedSource(Source):
    """Numbers its checks as they are written, and leaves out one of them."""

    def __init__(self, name: str, rng: random.Random,
                 omitted: int | None = None) -> None:
        super().__init__(name, rng)
        self.checks: list[Check] = []
        self._omitted = omitted
        # The variables that the missing check was about, or made from those.
        self._unchecked: set[str] = set()

    def check(self, kind: Check, text: str, *variables: str,
              without: str = "") -> str:
        """`text` makes the variables safe to use. Without any, it is part of
        an access or of a new variable's value."""
        self.checks.append(kind)
        if len(self.checks) - 1 != self._omitted:
            self._unchecked -= set(variables)
            return text
        self._unchecked |= set(variables)
        return f"{without} /* {self._name} lacks a {kind} */".lstrip()

    def _is_unchecked(self, text: str) -> bool:
        return (f"{self._name} lacks" in text
                or not self._unchecked.isdisjoint(re.findall(r"\w+", text)))

    @contextlib.contextmanager
    def checking(self, kind: Check, *variables: str) -> Iterator[None]:
        """What is emitted meanwhile is one check."""
        start = len(self._body)
        yield
        text = "\n".join(self._body[start:])
        self._body[start:] = self.check(kind, text, *variables).splitlines()

    def release(self, text: str, acquisition: str) -> str:
        written = self.check(Check.RELEASE, text)
        if written != text:
            marked = f"{acquisition} {_guarded_mark(self._name)}"
            self._body[:] = [line.replace(acquisition, marked)
                             for line in self._body]
        return written

    def access(self, text: str, *variables: str) -> str:
        """`text` relies on the checks of its own variables, and of these."""
        if self._is_unchecked(" ".join([text, *variables])):
            return f"{text} {_guarded_mark(self._name)}"
        return text

    def local(self, c_type: str, value: str, stem: str = "v") -> str:
        name = super().local(c_type, value, stem)
        if self._is_unchecked(value):
            self._unchecked.add(name)
        return name


Writer = TypeVar("Writer", bound=CheckedSource)


def unsafe_generator(
        name: str, safe: Generator,
        start: Callable[[str, random.Random, int | None], Writer],
        write: Callable[[Writer], Program]) -> Generator:
    """`safe` makes a program by calling `write` on a new writer."""

    def generate(entry: str, rng: random.Random) -> Program:
        while True:
            seed = rng.getrandbits(64)
            whole = start(entry, random.Random(seed), None)
            write(whole)
            if not whole.checks:
                continue
            # The rarer kinds get their turn.
            kind = rng.choice(sorted(set(whole.checks)))
            omitted = rng.choice([number for number, check
                                  in enumerate(whole.checks) if check == kind])
            program = write(start(entry, random.Random(seed), omitted))
            # Otherwise a later check does the same work.
            if find_removals(program.source)[entry].guarded:
                return program

    return dataclasses.replace(safe, name=name, generate=generate)
