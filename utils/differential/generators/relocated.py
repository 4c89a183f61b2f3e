"""CO-RE programs whose types have another layout where they run.

The BPF build sees the local layout, and libbpf relocates it against the types
under TARGET_LAYOUT. The native build uses those types directly.
"""

import itertools
import random
from dataclasses import dataclass, replace

from ..program import Generator, Program, Runner
from .scalars import SCALARS, U8, U16, U32, U64, Scalar, edge_value

_PRELUDE = """\
#ifdef TARGET_LAYOUT
#define RELOCATED __attribute__((may_alias))
#define OFFSET(p, path) ((char *)&(p)->path - (char *)(p))
#define SIZE(p, path) sizeof((p)->path)
#define SIGNED(p, path) ((typeof((p)->path))-1 < 0)
#define BITS(p, path) (p)->path
#define IF_PRESENT(p, path, otherwise) (u64)(p)->path
#define IF_MISSING(p, path, otherwise) (otherwise)
#define TYPE_SIZE(type) sizeof(type)
#define ENUM_VALUE(type, name) name
#else
#define RELOCATED __attribute__((may_alias, preserve_access_index))
#define INFO(p, path, kind) __builtin_preserve_field_info((p)->path, kind)
#define OFFSET(p, path) INFO(p, path, 0)
#define SIZE(p, path) INFO(p, path, 1)
#define SIGNED(p, path) INFO(p, path, 3)
#define BITS(p, path) ({ \\
    void *at = (char *)(p) + OFFSET(p, path); \\
    u32 size = SIZE(p, path); \\
    u64 word = size == 1 ? *(volatile u8 *)at \\
             : size == 2 ? *(volatile u16 *)at \\
             : size == 4 ? *(volatile u32 *)at : *(volatile u64 *)at; \\
    word <<= INFO(p, path, 4); \\
    SIGNED(p, path) ? (s64)word >> INFO(p, path, 5) \\
                    : word >> INFO(p, path, 5); })
#define IF_PRESENT(p, path, otherwise) \\
  (INFO(p, path, 2) ? (u64)(p)->path : (otherwise))
#define IF_MISSING IF_PRESENT
#define TYPE_SIZE(type) __builtin_preserve_type_info(*(type *)0, 1)
#define ENUM_VALUE(type, name) __builtin_preserve_enum_value(*(type *)name, 1)
#endif

#define HIDE(x) __asm__ volatile("" : "+r"(x) : : "memory")

static NOINLINE u64 peek(const u8 *byte) { return *byte; }

static NOINLINE u64 hash_words(const volatile u64 *words, u64 count) {
  u64 hash = 0;
#pragma nounroll
  for (u64 i = 0; i < count; i++)
    hash = hash * 33 + words[i];
  return hash;
}
"""

_ARRAY_LENGTH = 4


@dataclass(frozen=True)
class _Member:
    """A member's declaration in each layout; "" where it has none."""

    local: str
    target: str
    # Bytes that it takes at most in the target, padding included.
    size: int


@dataclass(frozen=True)
class _Field:
    path: str
    type: Scalar
    # "plain", "array", "bits", "missing" or "narrowed".
    kind: str


class _Types:
    def __init__(self, prefix: str, rng: random.Random) -> None:
        self._prefix = prefix
        self._rng = rng
        self._numbers = itertools.count()
        # Whether local offsets may be beyond an instruction's displacement.
        # libbpf cannot resize such an access.
        self._far = rng.random() < 0.15
        self.local: list[str] = []
        self.target: list[str] = []

    def record(self, depth: int) -> tuple[str, list[_Field], int]:
        """Defines a struct; returns its name, fields and greatest size."""
        name = f"struct {self._prefix}_record{next(self._numbers)}"
        body, fields = self._body(depth, self._rng.randint(2, 3 + 2 * depth))
        tag = name.replace("struct", "struct RELOCATED")
        self.local.append(f"{tag} {body.local};")
        self.target.append(f"{tag} {body.target};")
        return name, fields, body.size

    def enumeration(self) -> tuple[str, list[str]]:
        name = f"enum {self._prefix}_enum"
        enumerators = [f"{self._prefix}_value{i}" for i in range(3)]
        for lines in self.local, self.target:
            lines.append(name + " { " + ", ".join(
                f"{enumerator} = {self._rng.getrandbits(31)}"
                for enumerator in self._rng.sample(enumerators, 3)) + " };")
        return name, enumerators

    def _body(self, depth: int, count: int) -> tuple[_Member, list[_Field]]:
        rng = self._rng
        members, fields = [], []
        for index in range(count):
            member, inner = (self._member(depth) if index
                             else self._scalar(rng.choice(SCALARS)))
            members.append(member)
            fields += inner
        extra = rng.randint(1, 9)
        members.append(
            _Member("", f"u8 new{next(self._numbers)}[{extra}];", extra + 7))
        if depth and self._far:
            members.insert(1, _Member(f"u8 old{next(self._numbers)}[40000];",
                                      "", 0))
        shuffled = rng.sample(members, len(members))
        return _Member("{ " + " ".join(m.local for m in members) + " }",
                       "{ " + " ".join(m.target for m in shuffled) + " }",
                       sum(m.size for m in members)), fields

    def _scalar(self, type: Scalar) -> tuple[_Member, list[_Field]]:
        name = f"f{next(self._numbers)}"
        text = f"{type} {name};"
        return _Member(text, text, 8), [_Field(name, type, "plain")]

    def _member(self, depth: int) -> tuple[_Member, list[_Field]]:
        rng = self._rng
        type, kind = rng.choice(SCALARS), rng.random()
        name = f"f{next(self._numbers)}"
        if kind < 0.12 and depth:
            record, inner, size = self.record(depth - 1)
            count = rng.randint(1, 2)
            text = f"{record} {name}{'[2]' * (count - 1)};"
            paths = [name] if count == 1 else [f"{name}[0]", f"{name}[1]"]
            return _Member(text, text, count * size), [
                replace(field, path=f"{path}.{field.path}")
                for path in paths for field in inner]
        if kind < 0.2 and depth:
            body, inner = self._body(0, 2)
            keyword = rng.choice(("struct", "union"))
            return _Member(f"{keyword} {body.local};",
                           f"{keyword} {body.target};", body.size), inner
        if kind < 0.35:
            text = f"{type} {name}[{_ARRAY_LENGTH}];"
            return (_Member(text, text, 8 * _ARRAY_LENGTH),
                    [_Field(name, type, "array")])
        if kind < 0.5:
            local, target = (f"{type} {name}:{rng.randint(2, type.bits - 1)};"
                             for _ in range(2))
            return _Member(local, target, 8), [_Field(name, type, "bits")]
        if kind < 0.58:
            return (_Member(f"{type} {name};", "", 0),
                    [_Field(name, type, "missing")])
        if kind < 0.65 and not self._far:
            return (_Member(f"u64 {name};",
                            f"{rng.choice((U8, U16, U32))} {name};", 8),
                    [_Field(name, U64, "narrowed")])
        return self._scalar(type)


class _Statements:
    """Accesses through `p`, which points to two records."""

    def __init__(self, fields: list[_Field], queries: list[str],
                 rng: random.Random) -> None:
        self._fields = fields
        self._queries = queries
        self._rng = rng

    def _of_kind(self, *kinds: str) -> list[_Field]:
        return [field for field in self._fields if field.kind in kinds]

    def narrowed_reads(self) -> list[str]:
        """libbpf resizes only a load that itself carries the relocation, which
        the optimiser need not leave it amid branches."""
        return [f"hash = hash * 33 + p->{field.path};"
                for field in self._of_kind("narrowed")[:2]]

    def _place(self, type: Scalar | None = None) -> tuple[str, Scalar]:
        rng = self._rng
        field = rng.choice([field for field in self._of_kind("plain", "array")
                            if type in (None, field.type)])
        text = rng.choice(("p->", "p->", "p->", "p[1].")) + field.path
        if field.kind == "array":
            text += rng.choice((f"[{rng.randrange(_ARRAY_LENGTH)}]",
                                f"[hash >> 3 & {_ARRAY_LENGTH - 1}]"))
        return text, field.type

    def _value(self) -> str:
        rng = self._rng
        if rng.random() < 0.55:
            return self._place()[0]
        field = rng.choice(self._fields)
        if field.kind == "bits":
            return f"BITS(p, {field.path})"
        if field.kind == "missing":
            return f"IF_MISSING(p, {field.path}, {rng.randrange(99)})"
        choices = [f"OFFSET(p, {field.path})", f"SIZE(p, {field.path})",
                   f"(OFFSET(p, {field.path}) << (hash & 7))",
                   f"(hash >> (OFFSET(p, {field.path}) & 31))",
                   rng.choice(self._queries)]
        if field.kind == "plain":
            choices += [f"SIGNED(p, {field.path})",
                        f"IF_PRESENT(p, {field.path}, 7)"]
        return rng.choice(choices)

    def _through_address(self) -> str:
        """Uses of a field's address that are no access to the field."""
        place, type = self._place()
        byte = f"((u8 *)&{place})[{self._rng.randrange(type.size)}]"
        return self._rng.choice((
            f"hash = hash * 33 + {byte};", f"{byte} = hash;",
            f"hash += peek(&{byte});",
            f"{{ {type} *volatile slot = &{place}; hash += *slot; }}"))

    def _simple(self) -> str:
        rng = self._rng
        if rng.random() < 0.25:
            return self._through_address()
        kind = rng.random()
        place, type = self._place()
        if kind < 0.55:
            return f"hash = hash * 33 + {self._value()};"
        if kind < 0.7:
            return f"{place} = {type.literal(edge_value(rng, type.bits))};"
        if kind < 0.78 and type.bits == 64:
            return f"__atomic_fetch_add(&{place}, hash, __ATOMIC_RELAXED);"
        return rng.choice((f"{place} = hash;", f"{place} ^= hash;",
                           f"{place} = {self._place()[0]};"))

    def statement(self) -> str:
        rng = self._rng
        kind, condition = rng.random(), f"hash >> {rng.randrange(8)} & 1"
        first, type = self._place()
        second, _ = self._place(type)
        if kind < 0.1:
            return (f"if ({condition}) hash += {first}; "
                    f"else hash += {second};")
        if kind < 0.17:
            return (f"if ({condition}) {first} = hash; "
                    f"else {second} = hash;")
        if kind < 0.24:
            return f"hash += *({condition} ? &{first} : &{second});"
        if kind < 0.32:
            return (f"if ({condition}) {{ {self._simple()} }} "
                    f"else {{ {self._simple()} }}")
        if kind < 0.4:
            return ('_Pragma("nounroll") for (int i = 0; i < 3; i++) '
                    f"{{ {self._simple()} {self._simple()} }}")
        return self._simple()


def generate(name: str, rng: random.Random) -> Program:
    types = _Types(name, rng)
    root, fields, size = types.record(depth=2)
    enum, enumerators = types.enumeration()
    statements = _Statements(
        fields, [f"TYPE_SIZE({root})",
                 f"ENUM_VALUE({enum}, {rng.choice(enumerators)})"], rng)
    body = statements.narrowed_reads() + [
        statements.statement() for _ in range(rng.randint(4, 9))]
    words = 2 * (size // 8 + 1)
    contents = ", ".join(hex(rng.getrandbits(64)) for _ in range(words))
    return Program("\n".join([
        "#ifdef TARGET_LAYOUT", *types.target,
        # Only types that something uses get into BTF.
        f"{root} {name}_root;", f"{enum} {name}_choice;",
        "#else", *types.local, "#endif",
        f"u64 {name}_memory[{words}] = {{{contents}}};",
        f"PROGRAM({name}) {{",
        f"  {root} *p = (void *){name}_memory;",
        f"  u64 hash = {name}_memory[0];",
        "  HIDE(p);",
        *("  " + line for line in body),
        "  HIDE(p);",
        f"  hash += hash_words({name}_memory, {words});",
        "  return hash ^ hash >> 32;",
        "}\n"]))


GENERATOR = Generator("relocated", generate, _PRELUDE, Runner.KERNEL, share=1)
