"""Small programs aimed at what a BPF backend does itself: widths and
extensions, comparisons, stores, calls and scarce registers.

Each program draws its own weights for the kinds of expression and statement,
so that it has much of a few kinds and they meet each other.
"""

import random

from ...program import Generator, Program, headers
from ..scalars import S32, S64, U32, U64, Scalar
from .actions import observe, stir
from .control import Control, indent
from .declarations import Declarations
from .scope import Array, Callee, Instance, Place, Record, Scope, Storage

# Calls of the main function, each with other arguments.
_ROUNDS = 16
_INPUTS = 32


def _observe_all(storage: Storage) -> list[str]:
    return [*(observe(place.text) for place in storage.places()),
            *map(stir, storage.arrays)]


class _Writer:
    def __init__(self, name: str, rng: random.Random, unrolls: bool) -> None:
        self._name = name
        self._unrolls = unrolls
        self._rng = rng
        self._declare = Declarations(name, rng)
        self._lines: list[str] = []
        self._globals = Storage()
        self._constants = Storage()
        self._shared: list[Array] = []
        self._callees: list[Callee] = []

    def write(self) -> str:
        rng = self._rng
        self._declare_globals()
        if rng.random() < 0.3:
            self._callees.append(self._helper())
        main = Callee(self._declare.name("main"), U64,
                      self._parameters(rng.randint(2, 5)), None, False)
        pressure = rng.random() < 0.25
        self._function(main, "NOINLINE ", size=rng.randint(4, 12),
                       extra_variables=rng.randint(6, 10) if pressure
                       else rng.randint(0, 2))
        self._driver(main)
        return "\n".join(self._lines) + "\n"

    def _declare_globals(self) -> None:
        rng, declare, lines = self._rng, self._declare, self._lines
        for _ in range(rng.choice((0, 0, 1, 1, 2))):
            declare.record(lines)
        for _ in range(rng.choice((0, 0, 1, 2, 3, 5))):
            declare.add_object(lines, self._globals,
                               rng.choice(("static ", "")))
        for _ in range(rng.choice((0, 0, 1, 2))):
            declare.add_object(lines, self._constants, rng.choice((
                "static const ", "const ", "__attribute__((weak)) const ")))
        if rng.random() < 0.12:
            element = rng.choice((U32, S32, U64, S64, declare.scalar()))
            self._shared.append(
                declare.array(lines, "static ", element, alignment=8))
            self._globals.arrays += self._shared

    def _parameters(self, count: int) -> tuple[Scalar, ...]:
        return tuple(self._declare.scalar() for _ in range(count))

    def _helper(self) -> Callee:
        rng, declare = self._rng, self._declare
        record = declare.any_record()
        helper = Callee(
            declare.name("helper"),
            record if record and rng.random() < 0.25 else declare.scalar(),
            self._parameters(rng.choice((1, 2, 3, 4, 4, 7))),
            record if rng.random() < 0.6 else None, rng.random() < 0.7)
        ordinary = (len(helper.parameters) < 5
                    and isinstance(helper.result, Scalar)
                    and (helper.by_address or not helper.record))
        linkage = "" if ordinary and rng.random() < 0.5 else "static "
        self._function(helper, linkage + "NOINLINE ", rng.randint(1, 4), 0)
        return helper

    def _function(self, function: Callee, specifiers: str, size: int,
                  extra_variables: int) -> None:
        rng, declare = self._rng, self._declare
        variables = [Place(declare.name("v", local=True), type)
                     for type in function.parameters]
        parameters = [f"{v.type} {v.text}" for v in variables]
        reachable = Storage()
        if function.record:
            star = "*" if function.by_address else ""
            parameters.append(f"{function.record.name} {star}record")
            reachable.instances.append(
                Instance(f"({star}record)", function.record))

        body = ["u64 hash = 0;"]
        for _ in range(extra_variables):
            new = Place(declare.name("v", local=True), declare.scalar())
            first, second = rng.choices(variables, k=2)
            body.append(f"{new.type} {new.text} = (u64){first.text} * "
                        f"{rng.randrange(3, 999, 2)} {rng.choice('+-^')} "
                        f"{second.text};")
            variables.append(new)
        own = Storage()
        for _ in range(rng.choice((0, 0, 1, 1, 2))):
            declare.add_object(body, own, "", local=True)
        # Without this, most local objects would never be in memory.
        body += [f"ESCAPE(&{name});" for name in (
            *(place.text for place in own.scalars),
            *(instance.text for instance in own.instances))
            if rng.random() < 0.7]

        scope = Scope(variables, self._globals + reachable + own,
                      self._constants, self._shared, self._callees)
        control = Control(scope, isinstance(function.result, Scalar), rng,
                          self._unrolls)
        ending = [*(observe(v.text) for v in variables), *_observe_all(own),
                  self._return(function.result)]
        self._lines += [
            f"{specifiers}{function.result} {function.name}("
            f"{', '.join(parameters)}) {{",
            *indent(body), *control.block(size),
            "done:", *indent(ending), "}"]

    def _return(self, result: Scalar | Record) -> str:
        if isinstance(result, Record):
            values = ", ".join(f".{member.text} = hash >> {index % 64}"
                               for index, member in enumerate(result.members))
            return f"return ({result.name}){{{values}}};"
        return "return hash;" if result.bits == 64 \
            else "return hash ^ hash >> 32;"

    def _driver(self, main: Callee) -> None:
        arguments = ", ".join(
            f"inputs[(i * {self._rng.randrange(1, _INPUTS, 2)} + "
            f"{self._rng.randrange(_INPUTS)}) % {_INPUTS}]"
            for _ in main.parameters)
        section = 'SEC("tc") ' if self._unrolls else ""
        self._lines += [
            f"{section}u64 {self._name}(void) {{",
            "  u64 hash = 0;",
            f"  #pragma {'unroll' if self._unrolls else 'nounroll'}",
            f"  for (u64 i = 0; i < {_ROUNDS}; i++) {{",
            *indent(indent([observe(f"{main.name}({arguments})"),
                            *_observe_all(self._globals)])),
            "  }",
            "  return hash;",
            "}"]


def generate(name: str, rng: random.Random) -> Program:
    return Program(_Writer(name, rng, unrolls=False).write())


def generate_unrolled(name: str, rng: random.Random) -> Program:
    return Program(_Writer(name, rng, unrolls=True).write())


GENERATOR = Generator("mixed", generate, headers("mixed/prelude.h"),
                      share=98, batch_size=50)

# Programs for kernels without loops, though too large for any verifier.
UNROLLED_GENERATOR = Generator(
    "mixed-unrolled", generate_unrolled,
    '#define UNROLLING "unroll"\n' + headers("mixed/prelude.h"),
    flags=("-mllvm", "-bpf-verify=off"))
