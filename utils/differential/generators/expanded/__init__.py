"""Programs made of the C that BPF has no instruction for, which the backend
expands: docs/c-support.md has the list."""

import random

from ...program import Generator, Program, Runner, headers
from . import arithmetic, calls, control, memory, stack, strings, tables
from .writer import STACK_SIZE, Writer

_TASKS = (*memory.TASKS, *strings.TASKS, *tables.TASKS, *calls.TASKS,
          *control.TASKS, *arithmetic.TASKS, *stack.TASKS)
# Calls of an interpreted program's main function, each with another input.
_ROUNDS = 16
_ATOMIC_LOOPS = ("-mllvm", "-bpf-atomic-attempts=4")


def _write_main(w: Writer, most_tasks: int) -> str:
    name = w.fresh_global("main")
    with w.define(f"static NOINLINE u64 {name}(u64 x)"):
        w.emit("u64 hash = 0;")
        for task in w.rng.choices(_TASKS, k=w.rng.randint(1, most_tasks)):
            with w.block():
                task(w)
        w.emit("return hash;")
    return name


def _interpreted(name: str, rng: random.Random) -> Program:
    w = Writer(name, rng, in_kernel=False)
    main, seed = _write_main(w, 3), w.hidden(rng.getrandbits(64))
    with w.define(f"u64 {name}(void)"):
        w.emit("u64 hash = 0;", "#pragma nounroll",
               f"for (u64 i = 0; i < {_ROUNDS}; i++)",
               f"  SEE({main}(scramble({seed} + i)));", "return hash;")
    return Program(w.text())


def _loaded(name: str, rng: random.Random) -> Program:
    w = Writer(name, rng, in_kernel=True)
    main, seed = _write_main(w, 1), w.hidden(rng.getrandbits(64))
    with w.define(f"PROGRAM({name})"):
        w.emit(f"u64 hash = {main}({seed});", "return hash ^ hash >> 32;")
    return Program(w.text())


GENERATOR = Generator(
    "expanded", _interpreted, headers("expanded/prelude.h"),
    flags=(*_ATOMIC_LOOPS, "-mllvm", f"-bpf-stack-size={STACK_SIZE}"))

# Only a kernel shows what becomes of pointers in data, which bpf-run relocates
# and no loader does.
KERNEL_GENERATOR = Generator(
    "expanded-kernel", _loaded, headers("maps.h", "expanded/prelude.h"),
    Runner.KERNEL, flags=_ATOMIC_LOOPS, against_stock=True)
