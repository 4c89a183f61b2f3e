"""Tasks for recursion, computed gotos and arrays of variable length."""

from .shapes import any_shape, braces
from .writer import Writer


def _depth(w: Writer, most: int) -> str:
    return str(w.rng.randint(0, most)) if w.chance(50) else w.up_to(most)


def _recursion(w: Writer) -> None:
    names = [w.fresh_global("f") for _ in range(w.rng.choice((1, 1, 2)))]
    calls = w.rng.choice((1, 1, 2))
    heads = [f"{w.linkage()} u64 {name}(int depth, u64 x, const u64 *above)"
             for name in names]
    for head in heads:
        w.declare(head + ";")
    for head, callee in zip(heads, reversed(names)):
        with w.define(head):
            w.emit("u64 hash = *above, own = x * 3;",
                   "if (depth <= 0) return hash ^ x;")
            for _ in range(calls):
                call = (f"{callee}(depth {w.pick('- 1', '- 2', '/ 2')}, "
                        f"x * 5 + 1, {w.pick('&own', 'above')})")
                w.emit(w.pick(f"SEE({call});", f"hash += {call};",
                              f"if {w.condition()} own += {call};",
                              f"if {w.condition()} return {call};"))
            w.emit(w.pick("return hash + own;", "return hash;"))
    depth = _depth(w, 9 if calls == 1 else 4)
    w.see(f"{names[0]}({depth}, x, &(u64){{hash}})")


def _recursion_by_value(w: Writer) -> None:
    shape, name = any_shape(w, 15, 1), w.fresh_global("f")
    extra = [f"a{i}" for i in range(w.rng.choice((0, 2, 5)))]
    with w.define(f"{w.linkage()} {shape.name} {name}(u32 depth, u64 x, "
                  f"{''.join(f'u32 {a}, ' for a in extra)}{shape.name} it)"):
        w.emit("if (!depth) return it;", f"u64 hash = {'-'.join(extra) or 0};")
        rotated = "".join(f"{a}, " for a in extra[1:] + extra[:1])
        inner = w.local(shape.name, f"{name}(depth - 1, x * 7 + hash, "
                        f"{rotated}{w.pick('it', shape.value())})")
        shape.visit(inner)
        shape.visit("it")
        w.emit("x ^= hash;", f"return {shape.value()};")
    arguments = [_depth(w, 3), "x", *(w.unknown() for _ in extra),
                 shape.value()]
    shape.visit(w.local(shape.name, f"{name}({', '.join(arguments)})"))


def _computed_goto(w: Writer) -> None:
    """Threaded code: each handler goes to the next itself."""
    labels = [w.fresh("op") for _ in range(w.rng.randint(2, 5))]
    end, table, left = w.fresh("end"), w.fresh("labels"), w.fresh("left")
    targets = w.rng.choices(labels + [end], k=w.rng.choice((2, 4, 8)))
    index = f"(x >> {left} * 3) & {len(targets) - 1}"
    form = w.rng.randrange(4)
    if form == 0:
        offsets = [f"&&{target} - &&{end}" for target in targets]
        w.emit(f"static const int {table}[] = {braces(offsets)};")
        target = f"(&&{end} + {table}[{index}])"
    elif form == 1:
        target = f"({index} ? &&{targets[0]} : &&{targets[1]})"
    else:
        w.emit(f"{w.pick('static ', '')}void *{'const ' * (form == 3)}{table}"
               f"[] = {braces([f'&&{target}' for target in targets])};")
        if form == 2 and w.chance(50):
            w.emit(f"if {w.condition()} {table}[0] = &&{labels[-1]};")
        target = f"{table}[{index}]"
    w.emit(f"int {left} = {2 if w.in_kernel else 6};", f"goto *{target};")
    for label in labels:
        w.emit(f"{label}: SEE({w.unknown()});")
        if w.chance(80):
            w.emit(f"if ({left}-- == 0) goto {end};", f"goto *{target};")
    w.emit(f"{end}:;")


def _variable_array(w: Writer) -> None:
    element = w.pick("u8", "u16", "u32", "u64")
    with w.repeat(w.rng.randint(1, 3)) as turn:
        arrays = []
        for _ in range(w.rng.randint(1, 2)):
            name, most = w.fresh("own"), w.rng.choice((1, 3, 7, 7, 15))
            count = w.local(w.pick("u32", "s32", "u64"),
                            f"({w.unknown()} + {turn} & {most}) + 1")
            if w.chance(30):
                w.emit(f"if ({count} > {most}) continue;")
            form = w.rng.randrange(4)
            if form == 0:
                w.emit(f"{element} *{name} = __builtin_alloca({count} * "
                       f"sizeof *{name});")
            elif form == 1:
                w.emit(f"{element} {name}_rows[2][{count}], "
                       f"*{name} = {name}_rows[{w.index(2)}];",
                       f"SEE(sizeof {name}_rows);")
            else:
                w.emit(f"{element} {name}[{count}];")
            with w.repeat(count) as i:
                w.emit(f"{name}[{i}] = hash + x * {i};")
            arrays.append((name, count))
        for name, count in arrays:
            w.see(f"{name}[{count} - 1]")
            w.see(f"{name}[{w.unknown()} % {count}]")


TASKS = (_recursion, _recursion, _recursion_by_value, _computed_goto,
         _computed_goto, _variable_array, _variable_array)
