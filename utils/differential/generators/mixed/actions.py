"""Random statements without control flow of their own."""

import random
from collections.abc import Callable

from ..scalars import U8, U64, Scalar
from .expressions import Expressions
from .scope import Array, Callee, Instance, Place, Record, Scope

_ORDERS = ("__ATOMIC_RELAXED", "__ATOMIC_ACQ_REL", "__ATOMIC_SEQ_CST")


def observe(value: str) -> str:
    """Makes the function's result depend on every bit of a value."""
    return f"hash = hash * 33 + {value};"


def stir(array: Array) -> str:
    return observe(f"stir{array.element.bits}({array.name}, {array.length})")


class Actions:
    def __init__(self, scope: Scope, expressions: Expressions,
                 rng: random.Random) -> None:
        self._scope = scope
        self._rng = rng
        self._expressions = expressions
        self._value = expressions.value
        self._memory = scope.writable
        self._places = scope.writable.places()
        self._readable = scope.writable + scope.constant

        memory = self._memory
        kinds: list[tuple[Callable[[], str], float, object]] = [
            (self._assign, 10, True), (self._observe, 3, True),
            (self._hide, 1, True), (self._opaque_call, 1.5, True),
            (self._call, 3, scope.callees), (self._atomic, 3, scope.shared),
            (self._store, 4, self._places or memory.arrays),
            (self._fill, 2, memory.arrays or memory.instances),
            (self._store_through_alias, 1.5, memory.scalars or memory.arrays),
            (self._copy_array, 2, memory.arrays),
            (self._stir, 1.5, memory.arrays),
            (self._copy_record, 1.5, memory.instances)]
        self._kinds = [kind for kind, _, possible in kinds if possible]
        self._weights = [weight * rng.choice((0.2, 1, 1, 3))
                         for _, weight, possible in kinds if possible]
        self._writes = [kind for kind in self._kinds if kind not in (
            self._assign, self._observe, self._hide, self._opaque_call)]

    def action(self) -> str:
        return self._rng.choices(self._kinds, self._weights)[0]()

    def write(self) -> str:
        """An action that may change memory, if there is any."""
        return self._rng.choice(self._writes or self._kinds)()

    def variable(self) -> Place:
        return self._rng.choice(self._scope.variables)

    def _update(self, place: Place, value: str) -> str:
        """Mostly keeps something of the old value, or all would go dead."""
        operator = self._rng.choice(("", "", "^", "+", "-"))
        if operator:
            value = f"({place.type.wrapping}){value}"
        return f"{place.text} {operator}= {value};"

    def _assign(self) -> str:
        target = self.variable()
        return self._update(target, self._value(target.type))

    def _observe(self) -> str:
        return observe(self._value(self._expressions.any_type()))

    def _hide(self) -> str:
        wide = [v for v in self._scope.variables if v.type.bits >= 32]
        return f"HIDE({self._rng.choice(wide).text if wide else 'hash'});"

    def _opaque_call(self) -> str:
        type = self._expressions.any_type()
        if self._rng.random() < 0.2:
            return observe("processor_id()")
        return self._update(self.variable(),
                            f"({type})low{type.bits}({self._value(U64, 1)})")

    def _instances(self, record: Record, writable: bool) -> list[Instance]:
        storage = self._memory if writable else self._readable
        return [i for i in storage.instances if i.record == record]

    def _record_argument(self, callee: Callee) -> list[str]:
        if not callee.record:
            return []
        instances = self._instances(callee.record, callee.by_address)
        text = (self._rng.choice(instances).text if instances
                else f"({callee.record.name}){{}}")
        return ["&" + text if callee.by_address else text]

    def _call(self) -> str:
        callee = self._rng.choice(self._scope.callees)
        arguments = [self._stored_value(type) for type in callee.parameters]
        arguments += self._record_argument(callee)
        call = f"{callee.name}({', '.join(arguments)})"
        if isinstance(callee.result, Scalar):
            return self._update(self.variable(), call)
        uses = " ".join(observe(member.text)
                        for member in callee.result.members_of("result")[:4])
        return f"{{ {callee.result.name} result = {call}; {uses} }}"

    def _stored_value(self, type: Scalar) -> str:
        if self._rng.random() < 0.35:
            return self._expressions.constant(type)
        return self._value(type, 1)

    def _store(self) -> str:
        rng, arrays = self._rng, self._memory.arrays
        if self._places and (not arrays or rng.random() < 0.5):
            place = rng.choice(self._places)
        elif (array := rng.choice(arrays)).element == U8:
            word, arguments = self._expressions.word_in(array)
            return f"STORE({arguments}, {self._stored_value(word)});"
        else:
            place = self._expressions.element(array)
        return self._update(place, self._stored_value(place.type))

    def _fill(self) -> str:
        """Stores to neighbours, which invite merging."""
        rng = self._rng
        row = rng.choice(
            [[Place(f"{a.name}[{i}]", a.element) for i in range(a.length)]
             for a in self._memory.arrays]
            + [i.record.members_of(i.text) for i in self._memory.instances]
            + [self._memory.scalars] * bool(self._memory.scalars))
        start = rng.choice((0, rng.randrange(len(row))))
        row = row[start:start + rng.choice((2, 3, 4, 8))]
        kind, source = rng.random(), self.variable().text
        stores = []
        for index, place in enumerate(row[::rng.choice((1, -1))]):
            if kind < 0.2:
                value = f"(u64){source} >> {index * place.type.bits % 64}"
            elif rng.random() < 0.15:
                value = self._value(place.type, 0)
            elif kind < 0.4:
                value = rng.choice(("0", "0", "0", "-1"))
            else:
                value = self._expressions.constant(place.type)
            stores.append(f"{place.text} = {value};")
        if rng.random() < 0.3:
            rng.shuffle(stores)
        return " ".join(stores)

    def _store_through_alias(self) -> str:
        """The compiler cannot tell which object the pointer reaches."""
        rng = self._rng
        places = self._memory.scalars + [self._expressions.element(array)
                                         for array in self._memory.arrays]
        first = rng.choice(places)
        second = rng.choice([p for p in places if p.type == first.type])
        pointer = f"&{first.text}"
        if second != first:
            pointer = (f"({self._expressions.condition(0)}) ? {pointer} : "
                       f"&{second.text}")
        hide = " HIDE(p);" if second == first or rng.random() < 0.5 else ""
        store = self._update(Place("*p", first.type),
                             self._stored_value(first.type))
        return (f"{{ {first.type} *p = {pointer};{hide} {observe(first.text)} "
                f"{store} {observe(first.text)} }}")

    def _copy_array(self) -> str:
        """In whole elements, so that byte order does not matter."""
        rng = self._rng
        to = rng.choice(self._memory.arrays)
        source = rng.choice([a for a in self._readable.arrays
                             if a.element == to.element])
        most = rng.randint(1, min(to.length, source.length))
        count = str(most)
        if rng.random() < 0.15:
            count = f"{self._value(U8, 0)} % {most + 1}"
        size = f"{count} * {to.element.size}"
        first, second = (
            f"{a.name} + {rng.choice((0, rng.randint(0, a.length - most)))}"
            for a in (to, source))
        kind = rng.random()
        if kind < 0.35:
            return f"__builtin_memset({first}, {self._stored_value(U8)}, " \
                   f"{size});"
        if kind < 0.5:
            relation = rng.choice(("==", "<", ">")) if to.element == U8 \
                else "=="
            return observe(
                f"(__builtin_memcmp({first}, {second}, {size}) {relation} 0)")
        if kind < 0.6:
            return f"probe_read({first}, {size}, {second});"
        routine = "memmove" if source == to else "memcpy"
        return f"__builtin_{routine}({first}, {second}, {size});"

    def _stir(self) -> str:
        return stir(self._rng.choice(self._memory.arrays))

    def _copy_record(self) -> str:
        rng = self._rng
        to = rng.choice(self._memory.instances)
        source = rng.choice(self._instances(to.record, writable=False))
        if source != to:
            return f"{to.text} = {source.text};"
        if rng.random() < 0.5:
            return f"ESCAPE(&{to.text});"
        return (f"__builtin_memset(&{to.text}, {rng.choice((0, 255))}, "
                f"sizeof {to.text});")

    def _atomic(self) -> str:
        rng = self._rng
        place = self._expressions.element(rng.choice(self._scope.shared))
        value, order = self._stored_value(place.type), rng.choice(_ORDERS)
        operator = rng.choice(("add", "add", "sub", "and", "or", "xor"))
        update = f"__atomic_fetch_{operator}(&{place.text}, {value}, {order})"
        if rng.random() < 0.25:
            return update + ";"
        if rng.random() < 0.1:
            return (f"__atomic_store_n(&{place.text}, {value}, "
                    "__ATOMIC_RELEASE);")
        old = rng.choice((place.text, self._value(place.type, 0)))
        return self._update(self.variable(), rng.choice((
            update, update,
            f"__atomic_{operator}_fetch(&{place.text}, {value}, {order})",
            f"__atomic_exchange_n(&{place.text}, {value}, {order})",
            f"__atomic_load_n(&{place.text}, __ATOMIC_ACQUIRE)",
            f"__sync_val_compare_and_swap(&{place.text}, {old}, {value})",
            f"__sync_bool_compare_and_swap(&{place.text}, {old}, {value})")))
