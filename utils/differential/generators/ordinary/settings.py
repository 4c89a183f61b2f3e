"""Tasks that depend on what the loader decides: `const volatile` settings,
CO-RE values, and maps that it does not create. The verifier must see that the
code for another choice is dead."""

from ..checks import Check
from .bounds import bounded, table
from .writer import Writer

_RELOCATED = (("FIELD_EXISTS(dest)", 1), ("FIELD_EXISTS(absent)", 0),
              ("FIELD_EXISTS(absent)", 0), ("FIELD_OFFSET(len)", 4),
              ("FIELD_OFFSET(check)", 6), ("FIELD_SIZE(dest)", 2),
              ("HEADER_SIZE", 8), ("ARRAY_TYPE", 2))


def _setting(w: Writer, value: int) -> str:
    name = w.fresh_global("setting")
    c_type = w.pick("u8", "u16", "u32", "u32", "s32", "u64",
                    *["_Bool"] * (3 if value < 2 else 0))
    if w.chance(25):
        w.declare(f"const volatile struct {{ u8 first; {c_type} it; }} "
                  f"{name} = {{1, {value}}};")
        return f"{name}.it"
    w.declare(f"const volatile {c_type} {name} = {value};")
    return name


def _known(w: Writer) -> tuple[str, int]:
    """A number that the verifier knows and the compiler does not."""
    if w.chance(25):
        return w.rng.choice(_RELOCATED)
    value = w.rng.choice((0, 0, 0, 1, 1, 2, 4, 7, 12, 31))
    return _setting(w, value), value


def _never(w: Writer) -> str:
    known, value = _known(w)
    clear = w.rng.choice([bit for bit in (1, 2, 8, 32, 64) if not value & bit])
    test = w.pick(f"{known} != {value}", f"{known} > {value}",
                  f"{known} & {clear}", f"{known} == {value + 1}",
                  *[f"!{known}" if value else known] * 3)
    return w.pick(test, test, test, f"({test}) && {w.condition()}",
                  f"{w.condition()} && ({test})", f"UNLIKELY({test})")


def _forbidden(w: Writer) -> None:
    """Something that keeps the program from loading, unless it is dead."""
    form = w.rng.randrange(6)
    if form == 0:
        w.add("missing_helper()")
    elif form == 1:
        w.add(f"pattern[{w.global_variable('u64', 1)}]")
    elif form == 2:
        w.add("((struct udphdr___local *)pattern)->absent")
    elif form == 3:
        w.add(f"{w.look_up('optional_values')}->total++")
    else:
        what = w.local("u32", w.pick("sum", "1", "2"))
        w.emit(f"ringbuf_output(&optional_events, &{what}, 4, 0);")


def _optional(w: Writer) -> None:
    never = _never(w)
    for _ in range(w.rng.randint(1, 3)):
        head = w.pick("", "", f"if ({w.condition()})",
                      "for (int turn = 0; turn < pattern[0] && turn < 4; "
                      "turn++)")
        with w.block(head):
            with w.block(f"if ({never})"):
                _forbidden(w)
            if w.chance(30):
                with w.block("else"):
                    w.add(w.pick("pattern[3]", "5"))
        w.maybe_call()


def _optional_function(w: Writer) -> None:
    with w.subprogram(may_be_inlined=True):
        w.emit(f"if (!({_never(w)})) {w.fail}")
        _forbidden(w)


def _either_map(w: Writer) -> None:
    never, key = _never(w), w.local("u32", "1")
    value = w.local("struct value *", f"{never} ? LOOKUP(optional_values, "
                    f"&{key}) : LOOKUP(values, &{key})", "p")
    w.check_null(value)
    w.add(w.access(f"++{value}->total"))


def _limit(w: Writer) -> None:
    known, value = _known(w)
    index = w.local(w.pick("u64", "u64", "u32"), w.unknown("u32", value + 1))
    form = w.rng.randrange(4)
    if form == 0:
        w.emit(w.check(Check.BOUNDS, f"if ({index} > {known}) {w.fail}",
                       index))
    elif form == 1:
        w.emit(w.check(Check.MASK, f"{index} &= {known};", index))
    elif form == 2:
        w.emit(f"{index} = {known};")
    else:
        array = table(w, value + 1)
        with w.block(f"for ({index} = 0; {index} < {known}; {index}++)"):
            w.add(f"{array}[{index}]")
        return
    w.add(w.access(f"{table(w, value + 1)}[{index}]"))


def _operand(w: Writer) -> None:
    """A loader patches a CO-RE value only in some instructions."""
    known, value = _known(w)
    other = bounded(w)
    operator = w.pick("&", "&", "==", "!=", ">", "<", ">=", "^", "-", ">>")
    operands = w.rng.sample((known, f"(u64){other.name}"), 2)
    if operator == ">>":
        operands = [other.name, known]
    with w.block(f"if ({f' {operator} '.join(operands)})"):
        w.maybe_call(60)
        w.add(w.pick(known, w.access(f"{table(w, other.largest + value + 1)}"
                                     f"[{other.name} + {known}]")))
    if w.chance(30):
        w.emit(f"{w.look_up()}->words[1] = {known};")


TASKS = (_optional, _optional, _optional_function, _either_map, _limit,
         _operand)
