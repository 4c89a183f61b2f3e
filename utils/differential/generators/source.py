"""The text of one program, written from top to bottom."""

import contextlib
import random
from collections.abc import Iterator


class Source:
    """Declarations at file scope, and the body of the function in hand."""

    def __init__(self, name: str, rng: random.Random) -> None:
        self.rng = rng
        self._name = name
        self._count = 0
        self._declarations: list[str] = []
        self._body: list[str] = []

    def chance(self, percent: int) -> bool:
        return self.rng.randrange(100) < percent

    def pick(self, *choices: str) -> str:
        return self.rng.choice(choices)

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def fresh_global(self, stem: str) -> str:
        return f"{self._name}_{self.fresh(stem)}"

    def declare(self, text: str) -> None:
        self._declarations.append(text)

    def emit(self, *lines: str) -> None:
        self._body.extend(lines)

    def local(self, c_type: str, value: str, stem: str = "v") -> str:
        name = self.fresh(stem)
        self.emit(f"{c_type} {name} = {value};")
        return name

    def function(self, result: str, parameters: str, body: str,
                 linkage: str = "static inline") -> str:
        name = self.fresh_global("f")
        self.declare(f"{linkage} {result} {name}({parameters}) {{ {body} }}")
        return name

    @contextlib.contextmanager
    def define(self, head: str) -> Iterator[None]:
        """What is emitted meanwhile becomes the body of this function."""
        outer, self._body = self._body, []
        yield
        self.declare("\n  ".join([head + " {", *self._body]) + "\n}")
        self._body = outer

    @contextlib.contextmanager
    def block(self, head: str = "") -> Iterator[None]:
        self.emit(f"{head} {{".lstrip())
        start = len(self._body)
        yield
        self._body[start:] = ["  " + line for line in self._body[start:]]
        self.emit("}")

    def text(self) -> str:
        return "\n".join([*self._declarations, ""])
