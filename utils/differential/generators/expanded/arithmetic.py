"""Tasks for wide and signed division, floating point and atomics."""

import struct

from ..scalars import SCALARS
from .shapes import braces
from .writer import Writer

_FUNCTIONS = ("sqrt", "fabs", "floor", "ceil", "trunc", "round", "rint")
_UPDATES = ("add", "add", "sub", "and", "or", "xor", "nand", "min", "max")
_ORDERS = ("RELAXED", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST")


def _integer(w: Writer, bits: int) -> str:
    if bits <= 64:
        return w.pick(w.edge(bits), w.edge(bits), "x", "(s64)x >> (x & 63)")
    return w.pick(f"(u128){w.edge()} << 64 | {w.edge()}", f"(s64){w.edge()}",
                  f"(u128)x * {w.edge()}", "(s128)((u128)x << 64) >> x % 128")


def _divide(w: Writer) -> None:
    bits = w.rng.choice((8, 16, 32, 32, 64, 64, 128, 128))
    signed = w.chance(70)
    c_type = f"{'s' if signed else 'u'}{bits}"
    left = w.local(c_type, _integer(w, bits))
    for _ in range(w.rng.randint(1, 2)):
        constant = w.pick("3", "-7", "10", "-1", "-8", "1000000007",
                          f"(u128)1 << {w.rng.randrange(bits)}",
                          f"(u128)5 << {w.rng.randrange(bits - 3)}")
        right = w.local(c_type, w.pick(constant, _integer(w, bits),
                                       _integer(w, bits)))
        overflows = (f"{right} == -1 && {left} == "
                     f"({c_type})((u128)1 << {bits - 1})" if signed else "0")
        with w.block(f"if ({right} && !({overflows}))"):
            for operator in w.rng.sample("/%", w.rng.randint(1, 2)):
                w.see(f"wide_bits({left} {operator} {right})")


def _multiply(w: Writer) -> None:
    c_type = w.pick("u128", "s128", "s64", "u64")
    left, right = (w.local(c_type, _integer(w, int(c_type[1:])))
                   for _ in range(2))
    product = w.local(c_type, "0")
    w.see(f"__builtin_{w.pick('mul', 'mul', 'add', 'sub')}_overflow("
          f"{left}, {right}, &{product})")
    w.see(f"wide_bits({product})")
    w.see(f"wide_bits((u128){left} * {right} {w.pick('<<', '>>')} "
          f"({w.unknown()} & 127))")


def _real(w: Writer, c_type: str) -> str:
    """A variable whose exponent and fraction are often extreme."""
    exponent, fraction, codes = (8, 23, "If") if c_type == "float" \
        else (11, 52, "Qd")
    top, bias = (1 << exponent) - 1, (1 << exponent - 1) - 1

    def one() -> str:
        power = w.rng.choice((0, 0, 1, top - 1, top, bias, bias - 1, bias + 1,
                              bias + fraction, bias + 31, bias + 63,
                              bias + w.rng.randint(-30, 30),
                              w.rng.randrange(top)))
        digits = w.rng.choice((0, 1, (1 << fraction) - 1, 1 << fraction - 1,
                               w.rng.getrandbits(fraction),
                               w.rng.getrandbits(4) << fraction - 4))
        sign = w.pick("", "-")
        if power == top:
            return sign + ('__builtin_nan("")' if digits & 1
                           else "__builtin_inf()")
        packed = struct.pack(codes[0], power << fraction | digits)
        return sign + float.hex(struct.unpack(codes[1], packed)[0])

    form = w.rng.randrange(5)
    if form == 0:
        source = w.pick(*map(str, SCALARS), "s128", "u128")
        return w.local(c_type, f"({source})({_integer(w, int(source[1:]))})")
    if form == 1:
        return w.local(c_type, one())
    table = w.fresh_global("reals")
    w.declare(f"{c_type} {table}[] = {braces([one() for _ in range(8)])};")
    return w.local(c_type, f"{table}[{w.unknown()} & 7]")


def _real_operation(w: Writer, c_type: str, a: str, b: str) -> str:
    suffix = "f" * (c_type == "float")
    form = w.rng.randrange(10)
    if form < 5:
        return f"{a} {w.pick(*'+-*/')} {b}"
    if form < 7:
        name = w.pick(*_FUNCTIONS)
        return f"__builtin_{name}{suffix}({w.pick('', '-')}{a})"
    return w.pick(
        f"__builtin_fmod{suffix}({a}, {b})", f"(float){a}",
        # Neither the sign of a NaN nor the lesser of two zeros is specified.
        f"{b} != {b} ? {a} : __builtin_copysign{suffix}({a}, {b})",
        f"{a} == {b} ? {a} : __builtin_f{w.pick('min', 'max')}{suffix}"
        f"({a}, {b})", f"{a} < {b} ? {a} : {b}")


def _floating(w: Writer) -> None:
    c_type = w.pick("float", "double")
    values = [_real(w, c_type) for _ in range(2)]
    for _ in range(w.rng.randint(1, 2 if w.in_kernel else 3)):
        values.append(w.local(c_type, _real_operation(
            w, c_type, *w.rng.sample(values, 2))))
        w.see(f"{c_type}_bits({values[-1]})")
    a, b = w.rng.sample(values, 2)
    w.see(w.pick(
        f"{a} {w.pick('<', '<=', '==', '!=', '>', '>=')} {b}",
        f"!({a} {w.pick('<', '>=')} {b})", f"double_bits({a})",
        f"__builtin_{w.pick('isunordered', 'islessgreater')}({a}, {b})",
        f"!__builtin_{w.pick('isnan', 'isinf', 'isfinite', 'isnormal')}({a})",
        f"__builtin_fpclassify(1, 2, 3, 4, 5, {a})"))
    bits, signed = w.rng.choice((8, 16, 32, 64, 64, 128)), w.chance(50)
    limit = f"0x1p{bits - signed}"
    w.emit(f"if ({a} {f'>= -{limit}' if signed else '> -1'} && {a} < {limit}) "
           f"SEE(wide_bits(({'s' if signed else 'u'}{bits}){a}));")


def _atomic_operation(w: Writer, c_type: str, place: str) -> None:
    order, operand = f"__ATOMIC_{w.pick(*_ORDERS)}", w.unknown()
    name = w.pick(*_UPDATES)
    form = w.rng.randrange(8)
    if form < 3:
        call = (f"__atomic_{w.pick(f'fetch_{name}', f'{name}_fetch')}"
                f"(&{place}, {operand}, {order})")
        w.emit(f"{call};" if form == 0 else f"SEE({call});")
    elif form == 3:
        w.see(f"__atomic_exchange_n(&{place}, {operand}, {order})")
    elif form == 4:
        expected = w.local(c_type, f"{place} ^ {w.condition()}")
        w.see(f"__atomic_compare_exchange_n(&{place}, &{expected}, {operand}, "
              f"0, {order}, __ATOMIC_RELAXED)")
        w.see(expected)
    elif form == 5:
        w.see(f"__sync_{w.pick('val', 'bool')}_compare_and_swap(&{place}, "
              f"({c_type})({place} ^ {w.condition()}), {operand})")
    elif form == 6:
        w.see(f"__atomic_load_n(&{place}, "
              f"__ATOMIC_{w.pick('RELAXED', 'ACQUIRE', 'SEQ_CST')})")
    else:
        w.emit(f"__atomic_store_n(&{place}, {operand}, "
               f"__ATOMIC_{w.pick('RELAXED', 'RELEASE', 'SEQ_CST')});",
               w.pick("", "__sync_synchronize();"))


def _atomics(w: Writer) -> None:
    """Plain accesses to the neighbours lie between the atomic ones."""
    fields = [(str(w.rng.choice(SCALARS)), w.rng.choice((1, 1, 2, 3, 5)))
              for _ in range(w.rng.randint(1, 3))]
    members = "".join(f"{c_type} m{i}[{count}]; "
                      for i, (c_type, count) in enumerate(fields))
    name = w.variable(f"struct {{ {members}}}")
    places = [f"{name}.m{i}[{j}]" for i, (_, count) in enumerate(fields)
              for j in range(count)]
    w.emit(*(f"{place} = {w.pick(w.unknown(), '-1', '0')};"
             for place in places))
    for _ in range(w.rng.randint(1, 4)):
        i = w.rng.randrange(len(fields))
        c_type, count = fields[i]
        _atomic_operation(w, c_type, f"{name}.m{i}[{w.index(count)}]")
        if w.chance(40):
            w.emit(f"{w.pick(*places)} ^= {w.unknown()};")
    for place in places:
        w.see(place)


TASKS = (_divide, _divide, _multiply, _floating, _floating, _atomics, _atomics)
