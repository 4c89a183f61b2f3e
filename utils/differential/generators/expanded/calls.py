"""Tasks for calls that BPF's own convention cannot make."""

from collections.abc import Sequence

from .shapes import (Aggregate, Copier, Function, Number, Pointer, Record,
                     Shape, any_shape, braces)
from .writer import Writer


def _shapes(w: Writer, count: int) -> list[Shape]:
    kinds = [any_shape(w, 20, w.rng.choice((0, 1, 1 if w.in_kernel else 2)))
             for _ in range(3)]
    return [w.rng.choice(kinds) if w.chance(50) else Number(w)
            for _ in range(count)]


def _begin(w: Writer, parameters: Sequence[Shape]) -> None:
    """Looks at the parameters, and spoils the function's own copies."""
    w.emit(f"u64 hash = {w.rng.randrange(99)};")
    for i, shape in enumerate(parameters):
        if w.chance(85):
            shape.visit(f"a{i}")
        if isinstance(shape, Aggregate) and w.chance(40):
            w.emit(f"fill(&a{i}, sizeof a{i}, hash);",
                   f"SEE(digest(&a{i}, sizeof a{i}));")
    w.emit("x ^= hash;")


def _parameters(shapes: Sequence[Shape]) -> str:
    return "".join(f"{shape.name} a{i}, " for i, shape in enumerate(shapes))


def _function(w: Writer, linkage: str, result: Shape,
              parameters: Sequence[Shape], inner: str = "") -> str:
    name = w.fresh_global("f")
    with w.define(f"{linkage} {result.name} {name}("
                  f"{_parameters(parameters)}u64 x)"):
        if inner:
            forwarded = "".join(f"a{i}, " for i in range(len(parameters)))
            w.emit(f"if {w.condition()} return {inner}({forwarded}~x);")
        _begin(w, parameters)
        w.emit(f"if {w.condition()} return {result.value()};",
               f"return {result.value()};")
    return name


def _signature(w: Writer) -> None:
    most = 7 if w.in_kernel else 11
    parameters = _shapes(w, w.rng.randint(1, most))
    result = w.rng.choice(parameters + _shapes(w, 2))
    callee = _function(w, w.linkage(), result, parameters)
    form = w.rng.randrange(4)
    if form == 0:
        callee = _function(w, w.linkage(), result, parameters, callee)
    elif form == 1:
        other = _function(w, w.linkage(), result, parameters)
        callee = w.local("__auto_type",
                         f"{w.condition()} ? {callee} : {other}")
    variables = {shape: w.local(shape.name, shape.initialiser())
                 for shape in dict.fromkeys(parameters + [result])}

    def call(nested: bool) -> str:
        arguments = [call(False) if nested and shape is result else
                     variables[shape] if w.chance(60) else shape.value()
                     for shape in parameters]
        return f"{callee}({', '.join(arguments)}, x + hash)"

    with w.repeat(w.rng.randint(1, 2)):
        # The result may overwrite an argument.
        w.emit(f"{variables[result]} = {call(w.chance(30))};")
    for shape, variable in variables.items():
        shape.visit(variable)


def _global_result(w: Writer) -> None:
    """A global function has one register for its result."""
    result, element = w.fresh_global("t"), w.pick("u8", "s8", "s16", "u32")
    count = w.rng.randint(1, 64 // int(element[1:]))
    w.declare(f"typedef struct {{ {element} m[{count}]; }} {result};")
    values = braces([w.unknown() for _ in range(count)])
    callee = w.function(result, "u64 x", f"return ({result}){{{values}}};",
                        "NOINLINE")
    value = w.local(result, f"{callee}(x + hash)")
    for i in range(count):
        w.see(f"{value}.m[{i}]")


def _take_arguments(w: Writer, kinds: Sequence[Shape], source: str) -> None:
    """Each pair of bits in `format` tells the type of one argument."""
    with w.block("for (u64 rest = format; rest; rest >>= 2)"):
        for code, shape in enumerate(kinds, 1):
            with w.block(f"if ((rest & 3) == {code})"):
                shape.visit(w.local(shape.name, f"__builtin_va_arg({source}, "
                                    f"{shape.promoted or shape.name})"))


def _variadic(w: Writer) -> None:
    kinds, name = _shapes(w, 3), w.fresh_global("f")
    named = _shapes(w, w.rng.choice((0, 0, 1, 2, 3, 5)))
    form, reader = w.rng.randrange(4), w.fresh_global("f")
    if form < 2:
        with w.define(f"{w.linkage()} u64 {reader}(u64 x, u64 format, "
                      f"va_list {'*' * form}list)"):
            w.emit("u64 hash = 0;")
            _take_arguments(w, kinds, "*" * form + "list")
            w.emit("return hash;")
    result = _shapes(w, 1)[0]
    with w.define(f"{w.linkage()} {result.name} {name}({_parameters(named)}"
                  "u64 x, u64 format, ...)"):
        _begin(w, named)
        w.emit("va_list list, again;", "__builtin_va_start(list, format);",
               "__builtin_va_copy(again, list);")
        for source in ("list", "again")[:w.rng.randint(1, 2)]:
            if form < 2:
                w.see(f"{reader}(x, format, {'&' * form}{source})")
            else:
                _take_arguments(w, kinds, source)
        w.emit("__builtin_va_end(again);", "__builtin_va_end(list);",
               "x ^= hash;", f"return {result.value()};")
    for _ in range(w.rng.randint(1, 2)):
        codes = w.rng.choices((1, 2, 3), k=w.rng.randint(0, 6))
        arguments = [*(shape.value() for shape in named), "x",
                     str(sum(code << 2 * i for i, code in enumerate(codes))),
                     *(kinds[code - 1].value() for code in codes)]
        result.visit(w.local(result.name, f"{name}({', '.join(arguments)})"))


def _carry(w: Writer, shape: Pointer, value: str) -> str:
    """Takes a function pointer through one more place."""
    form = w.rng.randrange(8)
    if form == 0:
        name, count = w.fresh_global("hook"), w.rng.randint(1, 3)
        w.declare(f"{w.pick('static ', '', 'volatile ')}{shape.name} {name}[] "
                  f"= {braces([shape.constant() for _ in range(count)])};")
        w.emit(f"if {w.condition()} {name}[{w.index(count)}] = {value};")
        return f"{name}[{w.index(count)}]"
    if form == 1:
        name = w.fresh("own")
        w.emit(f"{shape.name} {name}[] = {{{value}, {shape.value()}}};")
        return f"{name}[{w.index(2)}]"
    if form == 2:
        return w.function(shape.name, f"{shape.name} f, u64 x",
                          f"return {w.condition()} ? f : {shape.value()};",
                          w.linkage()) + f"({value}, x)"
    if form == 3:
        store = w.function("void", f"{shape.name} *to, {shape.name} f",
                           "*to = f;", w.linkage())
        holder = w.variable(f"struct {{ int n; {shape.name} f; }}")
        w.emit(f"{store}(&{holder}.f, {value});")
        return f"{holder}.f"
    if form == 4:
        number = w.local(w.pick("u64", "volatile u64"), f"(u64){value}")
        return f"({shape.name}){number}"
    if form == 5:
        hidden = w.local(shape.name, value)
        w.emit(f"HIDE({hidden});")
        return hidden
    if form == 6:
        first = w.local(shape.name, value)
        second = w.local(shape.name, shape.value())
        with w.repeat(w.up_to(3)):
            w.emit(f"{shape.name} was = {first};",
                   f"{first} = {second}, {second} = was;")
        return first
    return f"{value} ?: {shape.target()}"


def _function_pointer(w: Writer) -> None:
    shape = Copier(w) if w.chance(35) else Function(w)
    pointer = w.local(shape.name, shape.value(), "f")
    for _ in range(w.rng.randint(1, 3)):
        earlier = pointer
        pointer = w.local(shape.name, _carry(w, shape, pointer), "f")
        if w.chance(25):
            w.see(f"{pointer} == {earlier}")
    if w.chance(70):
        shape.visit(pointer)
        return
    caller = w.fresh_global("f")
    with w.define(f"{w.linkage(not w.in_kernel)} u64 {caller}("
                  f"{shape.name} f, u64 x, u64 hash)"):
        shape.visit("f")
        w.emit("return hash;")
    w.emit(f"hash = {caller}({pointer}, x, hash);")


def _callback(w: Writer) -> None:
    """A function that a helper calls is also called through a pointer."""
    first, second = (
        w.function("long", "u64 i, u64 *sum", f"*sum = *sum * {factor} + "
                   "(u32)i; return 0;", w.linkage()) for factor in (3, 5))
    total = w.local("u64", "x")
    chosen = w.local("__auto_type", f"{w.condition()} ? {first} : {second}")
    w.emit(f"loop(3, {w.pick(first, chosen)}, &{total}, 0);",
           f"{chosen}(7, &{total});")
    w.see(total)


def _operations(w: Writer) -> None:
    """A writable object with its methods."""
    record = Record(w, [Function(w), Number(w),
                        Copier(w) if w.chance(30) else Function(w)])
    name = w.fresh_global("object")
    w.declare(f"{w.pick('static ', '')}{record.name} {name} = "
              f"{record.constant()};")
    w.emit(f"if {w.condition()} {name} = {record.value()};")
    record.visit(name)


TASKS = (_signature, _signature, _signature, _global_result, _variadic,
         _variadic, _function_pointer, _function_pointer, _function_pointer,
         _callback, _operations)
