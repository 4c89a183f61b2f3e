"""Random types, for tables, arguments and results."""

import abc
from collections.abc import Sequence

from ..scalars import SCALARS, edge_value
from .strings import literal
from .writer import Writer


class Shape(abc.ABC):
    """A type, with a way to make its values and to look at all of one."""

    # One word, so that any declarator can follow.
    name: str
    # The type that it has after the promotions of a variadic call.
    promoted = ""

    def __init__(self, w: Writer) -> None:
        self.w = w

    def _typedef(self, definition: str, suffix: str = "") -> None:
        self.name = self.w.fresh_global("t")
        self.w.declare(f"typedef {definition} {self.name}{suffix};")

    @abc.abstractmethod
    def constant(self) -> str:
        """An initialiser that is valid at file scope."""

    def initialiser(self) -> str:
        """One that depends on `x`."""
        return f"{self.w.condition()} ? {self.constant()} : {self.constant()}"

    def value(self) -> str:
        return f"({self.name})({self.initialiser()})"

    @abc.abstractmethod
    def visit(self, place: str) -> None:
        """Makes `hash` depend on the value."""


class Number(Shape):
    def __init__(self, w: Writer, name: str = "") -> None:
        super().__init__(w)
        self.name = name or w.pick(*map(str, SCALARS), "u64", "s64", "_Bool",
                                   "u128", "s128", "float", "double")
        if self.name in ("u8", "s8", "u16", "s16", "_Bool"):
            self.promoted = "int"
        elif self.name == "float":
            self.promoted = "double"

    def constant(self) -> str:
        return f"({self.name}){edge_value(self.w.rng, 64) % (1 << 64):#x}"

    def initialiser(self) -> str:
        if self.name.endswith("128"):
            return f"(u128){self.w.unknown()} << 70 ^ ~x"
        return self.constant() if self.w.chance(25) else self.w.unknown()

    def visit(self, place: str) -> None:
        bits = {"u128": "wide_bits", "s128": "wide_bits",
                "float": "float_bits", "double": "double_bits"}
        self.w.see(f"{bits.get(self.name, '')}({place})")


class Pointer(Shape):
    """Some types of pointer are never null, and are used without a test."""

    def __init__(self, w: Writer) -> None:
        super().__init__(w)
        self.nullable = w.chance(40)

    @abc.abstractmethod
    def target(self) -> str:
        """A constant that is not null."""

    @abc.abstractmethod
    def follow(self, pointer: str) -> None:
        """Visits a value that is not null."""

    def constant(self) -> str:
        null = self.nullable and self.w.chance(30)
        return f"({self.name})0" if null else self.target()

    def visit(self, place: str) -> None:
        with self.w.block(f"if ({place})" if self.nullable else ""):
            self.follow(place)


class Text(Pointer):
    def __init__(self, w: Writer) -> None:
        super().__init__(w)
        self._typedef("const char *")

    def target(self) -> str:
        text = literal(self.w, self.w.rng.randint(1, 6))
        return f"&{text}[1]" if self.w.chance(15) else text

    def follow(self, pointer: str) -> None:
        self.w.see(self.w.pick(f"*{pointer}", f"strlen({pointer})",
                               f"*{pointer} ? {pointer}[1] : 3",
                               f'strcmp({pointer}, "\\177") > 0'))


class Counter(Pointer):
    """Points into a writable array, or to a variable."""

    def __init__(self, w: Writer) -> None:
        super().__init__(w)
        element, array = w.pick("u8", "u32", "u64"), w.fresh_global("counts")
        w.declare(f"{w.pick('static ', '')}{element} {array}[3] = {{3, 5, 7}},"
                  f" {array}_more;")
        self._typedef(f"{element} *")
        self._targets = (array, f"{array} + 1", f"&{array}[2]",
                         f"&{array}_more")

    def target(self) -> str:
        return self.w.pick(*self._targets)

    def follow(self, pointer: str) -> None:
        self.w.see(self.w.pick(f"*{pointer}", f"++*{pointer}",
                               f"{pointer} == {self.target()}"))


class Address(Pointer):
    """A pointer that is kept as a number."""

    def __init__(self, w: Writer, pointer: Pointer) -> None:
        super().__init__(w)
        self.name, self._pointer = "u64", pointer

    def target(self) -> str:
        return f"(u64)({self._pointer.target()})"

    def follow(self, pointer: str) -> None:
        self._pointer.follow(f"(({self._pointer.name}){pointer})")


class Function(Pointer):
    def __init__(self, w: Writer) -> None:
        super().__init__(w)
        # Functions of one type are all candidates for a call that is not
        # traced, so types vary to keep the programs of a file apart.
        result, self._second = (str(w.rng.choice(SCALARS)) for _ in range(2))
        self._typedef(f"{result} (*", f")(u64, {self._second})")
        self._targets = [
            w.function(result, f"u64 a, {self._second} b",
                       f"return a * {w.rng.randrange(3, 99)} "
                       f"{w.pick('+', '-', '^')} b;", w.linkage(True))
            for _ in range(w.rng.randint(1, 4))]

    def target(self) -> str:
        return self.w.pick(*self._targets)

    def follow(self, pointer: str) -> None:
        if self.w.chance(30):
            self.w.see(f"{pointer} {self.w.pick('==', '!=')} {self.target()}")
        self.w.see(f"{pointer}(hash, {self.w.unknown()})")


class Copier(Pointer):
    """Points to a helper, or to a function of the same type."""

    def __init__(self, w: Writer) -> None:
        super().__init__(w)
        self.name = "copier"
        self._own = w.function(
            "long", "void *to, u32 size, const void *from",
            f"*(u32 *)to = *(u32 *)from + {w.rng.randint(1, 99)}; "
            "return size;", w.linkage())

    def target(self) -> str:
        return self.w.pick("probe_read", self._own)

    def initialiser(self) -> str:
        return super().initialiser().replace(
            "probe_read", self.w.pick("probe_read", "writable_probe_read"))

    def follow(self, pointer: str) -> None:
        copy = self.w.local("u32", "0")
        self.w.see(f"{pointer}(&{copy}, 4, &(u32){{x}})")
        self.w.see(copy)


class Link(Pointer):
    """Points to two or more elements of a constant table."""

    def __init__(self, w: Writer, element: Shape) -> None:
        super().__init__(w)
        self._element = element
        self._tables = [constant_table(w, element, 3)
                        for _ in range(w.rng.randint(1, 2))]
        self._typedef(f"const {element.name} *")

    def target(self) -> str:
        return self.w.pick(*self._tables) + self.w.pick("", " + 1")

    def follow(self, pointer: str) -> None:
        self._element.visit(f"{pointer}[{self.w.index(2)}]")


class Aggregate(Shape):
    def value(self) -> str:
        return f"({self.name}){self.initialiser()}"


class Record(Aggregate):
    def __init__(self, w: Writer, members: Sequence[Shape]) -> None:
        super().__init__(w)
        # A length of zero stands for a member that is no array.
        self._members = [(shape, w.rng.choice((0, 0, 0, 0, 2, 3)))
                         for shape in members]
        fields = "".join(
            f"{shape.name} m{i}{f'[{length}]' if length else ''}; "
            for i, (shape, length) in enumerate(self._members))
        # Linux keeps a pointer only in an aligned slot of the stack.
        packed = not w.in_kernel and w.chance(10)
        self._typedef(f"struct {'__attribute__((packed)) ' * packed}"
                      f"{{ {fields}}}")

    def _braces(self, constant: bool) -> str:
        def one(shape: Shape) -> str:
            return shape.constant() if constant else shape.initialiser()

        return braces([braces([one(shape) for _ in range(length)]) if length
                       else one(shape) for shape, length in self._members])

    def constant(self) -> str:
        return self._braces(constant=True)

    def initialiser(self) -> str:
        return self._braces(constant=False)

    def visit(self, place: str) -> None:
        for i, (shape, length) in enumerate(self._members):
            index = f"[{self.w.index(length)}]" if length else ""
            shape.visit(f"{place}.m{i}{index}")


class Tagged(Aggregate):
    """A union, and a tag that says which member it holds."""

    def __init__(self, w: Writer, members: Sequence[Shape]) -> None:
        super().__init__(w)
        self._members = members
        fields = "".join(f"{shape.name} m{i}; "
                         for i, shape in enumerate(members))
        self._typedef(f"struct {{ {w.pick('u8', 'int', 'u64')} tag; "
                      f"union {{ {fields}}} u; }}")

    def constant(self) -> str:
        tag = self.w.rng.randrange(len(self._members))
        return f"{{{tag}, {{.m{tag} = {self._members[tag].constant()}}}}}"

    def initialiser(self) -> str:
        tag = self.w.rng.randrange(len(self._members))
        return f"{{{tag}, {{.m{tag} = {self._members[tag].initialiser()}}}}}"

    def visit(self, place: str) -> None:
        union = f"{place}.u"
        if self.w.chance(50):
            union = self.w.local("__auto_type", union)
        for tag, shape in enumerate(self._members):
            with self.w.block(f"{'else ' * bool(tag)}"
                              f"if ({place}.tag == {tag})"):
                shape.visit(f"{union}.m{tag}")


def braces(items: Sequence[str]) -> str:
    return "{" + ", ".join(items) + "}"


def constant_table(w: Writer, element: Shape, count: int) -> str:
    contents = braces([element.constant() for _ in range(count)])
    name = w.fresh_global("table")
    w.declare(f"{w.pick('static const', 'static const', 'const', 'static')} "
              f"{element.name} {name}[{count}] = {contents};")
    return name


def any_pointer(w: Writer, depth: int = 1) -> Pointer:
    if depth and w.chance(15):
        return Link(w, any_shape(w, 70, depth - 1))
    if depth and w.chance(8):
        return Address(w, any_pointer(w, 0))
    kinds: list[type[Text | Counter | Function | Copier]] = [
        Text, Text, Text, Counter, Counter, Function, Function, Copier]
    return w.rng.choice(kinds)(w)


def any_shape(w: Writer, pointers: int, depth: int = 2) -> Shape:
    """Of its scalars, `pointers` percent are pointers."""
    if not depth or w.chance(50):
        return any_pointer(w, depth) if w.chance(pointers) else Number(w)
    if w.chance(30):
        return Tagged(w, [
            Number(w, w.pick("u64", "s64", "u32", "double")),
            *(any_shape(w, pointers, depth - 1)
              for _ in range(w.rng.randint(1, 2)))])
    return Record(w, [any_shape(w, pointers, w.rng.randrange(depth))
                      for _ in range(w.rng.randint(1, 3))])
