"""Tasks that crowd the stack, so that variables share their places and loads
are repeated."""

import contextlib
from collections.abc import Iterator

from .writer import STACK_SIZE, Writer


@contextlib.contextmanager
def _crowded(w: Writer) -> Iterator[None]:
    """A function whose caller's frame leaves little of the stack."""
    name = w.fresh_global("crowded")
    with w.define(f"{w.pick('static ', '')}NOINLINE u64 {name}(u64 x)"):
        w.emit("u64 hash = 0;")
        yield
        w.emit("return hash;")
    if not w.in_kernel:
        ballast = STACK_SIZE - w.rng.choice((3000, 4000, 6000))
        name = w.function(
            "u64", "u64 x", f"volatile u8 ballast[{ballast}]; "
            f"ballast[x & 1] = x; return {name}(x) + ballast[x & 1];",
            "NOINLINE")
    w.see(f"{name}(x)")


class _Buffer:
    """A struct on the stack whose bytes are also reached through a pointer
    that was kept somewhere."""

    def __init__(self, w: Writer, size: int) -> None:
        self._w, self._size = w, size
        self._type, self._name = w.fresh_global("t"), w.fresh("own")
        w.declare(f"typedef struct {{ u8 *kept; u8 bytes[{size}]; }} "
                  f"{self._type};")
        self._pointer = w.fresh("p")
        w.emit(f"{self._type} {self._name};", f"u8 *{self._pointer};")
        self._bytes = f"{self._name}.bytes"
        self._is_kept = False

    def write(self) -> None:
        w, to = self._w, self._bytes
        if w.chance(20):
            w.emit(f"probe_read({to}, 32, {w.buffer(32).start});")
            return
        w.emit(w.pick(
            f"fill({to}, 32, hash + x);",
            f"memset(&{self._name}, x, sizeof {self._name});",
            f"{self._name} = ({self._type}){{0, {{x, hash}}}};",
            f"for (int i = 0; i < 32; i++) {to}[i] = x >> i;"))

    def _through_callback(self) -> str:
        w = self._w
        callback = w.function("long", f"u64 i, {self._type} *it",
                              "it->kept = it->bytes; return 1;", w.linkage())
        w.emit(f"loop(1, {callback}, &{self._name}, 0);")
        return f"{self._name}.kept"

    def _through_helper(self) -> str:
        self._w.emit(f"probe_read(&{self._pointer}, 8, "
                     f"&(u8 *){{{self._bytes}}});")
        return self._pointer

    def _through_result(self) -> str:
        w, call = self._w, f"({self._bytes})"
        body = "HIDE(p); return p;" if w.chance(30) else "return p + 1;"
        for _ in range(w.rng.choice((1, 1, 2, 6))):
            callee = w.function("u8 *", "u8 *p", body, w.linkage())
            body = f"return {callee}(p) + 1;"
        return callee + call

    def _through_memory(self) -> str:
        w, place = self._w, f"{self._name}.kept"
        if w.chance(40):
            place = w.variable("u8 *")
        store = w.function("void", "u8 **to, u8 *p", "*to = p;", w.linkage())
        w.emit(f"{store}(&{place}, {self._bytes});")
        return place

    def _through_arguments(self) -> str:
        w = self._w
        last = w.function(
            "u8 *", "int n, ...", "va_list list; __builtin_va_start(list, n); "
            "return __builtin_va_arg(list, u8 *);", w.linkage())
        return f"{last}(1, {self._bytes})"

    def _through_expression(self) -> str:
        w, start = self._w, self._bytes
        return w.pick(
            f"{start} + ({w.unknown()} & 7)", f"(u8 *)((u64){start} + 3)",
            f"{w.condition()} ? {start} : {start} + 5",
            f"memchr({start}, {start}[3], 8) ?: {start}",
            f"memmove({start}, {start} + 1, 8)")

    def keep(self) -> None:
        ways = [self._through_expression] * 2
        if not self._w.in_kernel:
            # Linux refuses these with either compiler.
            ways += [self._through_callback, self._through_callback,
                     self._through_helper, self._through_memory,
                     self._through_result, self._through_arguments]
        self._w.emit(f"{self._pointer} = {self._w.rng.choice(ways)()};")
        self._is_kept = True

    def use(self) -> None:
        w = self._w
        start = self._pointer if self._is_kept else self._bytes
        if w.chance(25):
            w.emit(w.pick(f"{start}[{w.rng.randrange(16)}] ^= hash;",
                          f"if {w.condition()} memset({start}, x, 8);"))
        w.see(w.pick(f"digest({start}, 16)", f"{start}[0] + {start}[9]",
                     f"{start}[{w.unknown()} & 15]"))


def _share(w: Writer) -> None:
    """Lives follow each other, overlap, or go round a loop."""
    with _crowded(w):
        sizes = (96, 104, 120) if w.in_kernel else (32, 40, 200, 900, 1400)
        waiting = [_Buffer(w, w.rng.choice(sizes))
                   for _ in range(w.rng.randint(2, 4))]
        live: list[_Buffer] = []
        while waiting:
            buffer = waiting.pop()
            buffer.write()
            if w.chance(65):
                buffer.keep()
            live.append(buffer)
            with w.repeat(w.rng.choice((1, 1, 2))):
                w.rng.choice(live).use()
                if waiting and w.chance(40):
                    waiting[-1].write()
                    waiting[-1].use()
            if w.chance(40):
                live.pop(w.rng.randrange(len(live))).use()
        for buffer in live:
            buffer.use()


def _chain(w: Writer) -> None:
    """More frames, or larger ones, than a kernel allows."""
    with _crowded(w):
        depth = w.rng.choice((2, 3, 4, 10))
        size = 32 if depth == 10 else 160 if w.in_kernel else 1200
        call = "digest(above, 8)"
        for _ in range(depth):
            steps = [f"fill(own, 32, x + {w.rng.randrange(9)});",
                     "SEE(digest(own, 32));"]
            at = w.rng.randint(0, 2)
            passed = w.pick("own", "above") if at else "above"
            steps.insert(at, f"SEE({call.replace('above', passed)});")
            call = w.function(
                "u64", "u64 x, const u8 *above", f"u8 own[{size}]; u64 hash = "
                f"*above; {' '.join(steps)} return hash;",
                "static NOINLINE") + "(x * 3, above)"
        w.emit("u8 above[8];", "fill(above, 8, x);")
        w.see(call)


def _distant_loads(w: Writer) -> None:
    """Many values are loaded long before their use, and some of their places
    are written in between."""
    element = w.pick("u8", "s8", "u16", "s32", "u32", "u64")
    count, name = w.rng.randint(14, 26), w.fresh_global("f")
    poke = w.function("void", f"{element} *p", "*p ^= 0x55;", w.linkage(True))
    room = 200 if w.in_kernel else STACK_SIZE * 6 // 10
    with w.define(f"static NOINLINE u64 {name}({element} *from, "
                  f"{element} *other, u64 x)"):
        # Loads are repeated where the variables leave no room for spills.
        w.emit(f"u64 hash = 0; u8 before[{room}], first[32], second[32], "
               f"after[{room}];", "fill(before, 8, x);",
               "fill(first, 32, digest(before, 8));")
        source = w.pick("from", "from", "first")
        values = [w.local(element, f"{source}[{i}]") for i in range(count)]
        writes = w.rng.choices(range(2 * count), k=w.rng.randint(1, 3))
        turn = w.rng.randrange(2 * count)
        for step, value in enumerate(values + w.rng.sample(values, count)):
            w.emit(f"hash = (hash ^ hash >> 7) * 31 + {value};")
            if step == turn:
                w.emit("fill(second, 32, hash);", "SEE(digest(second, 32));")
            at = w.rng.randrange(count - 1)
            if step in writes:
                w.emit(w.pick(
                    f"other[{at}] = hash;", f"from[{at}] = hash;",
                    f"if {w.condition()} from[{at}] = hash;",
                    f"{poke}(other + {at});", f"first[{at}] = hash;",
                    f"memset(other + {at}, x, sizeof *other);",
                    f"probe_read(other + {at}, sizeof *other, from);",
                    "for (int i = x & 3; i; i--) other[i] ^= 1;"))
        w.emit("fill(after, 8, hash);", "return hash + digest(after, 8);")
    array = w.fresh_global("memory")
    w.declare(f"{element} {array}[{2 * count}];")
    with w.repeat(2 * count) as i:
        w.emit(f"{array}[{i}] = x * ({i} + 5) >> 9;")
    w.see(f"{name}({array} + (x & 1), {array} + ({w.condition()} ? 1 : "
          f"{count}), x)")


TASKS = (_share, _share, _share, _chain, _distant_loads, _distant_loads)
