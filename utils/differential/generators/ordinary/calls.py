"""Tasks that choose among pointers, and pass them to functions."""

from .bounds import bounded
from .writer import Writer

_WORDS = 6


def _words(w: Writer) -> str:
    """An array on the stack, in a map or in a section."""
    form = w.rng.randrange(4)
    if form == 0:
        return f"{w.look_up()}->words"
    if form == 1:
        name = w.fresh_global("words")
        w.declare(f"u32 {name}[{_WORDS}] = {{5, 6, 7}};")
        return name
    name = w.fresh("own")
    w.emit(f"u32 {name}[{_WORDS}];",
           f"probe_read_kernel({name}, sizeof {name}, pattern);")
    return name


def _choose(w: Writer) -> None:
    """A pointer that may be null is no number to compute with."""
    first, second = _words(w), w.pick("0", "0", _words(w))
    choices = " : ".join(w.rng.sample((first + w.pick("", " + 2"), second), 2))
    pointer = w.local("u32 *", f"{w.condition()} ? {choices}", "p")
    w.maybe_call()
    if w.chance(50):
        read = w.function("u32", "u32 *p", "return p ? p[1] : 9;",
                          "static NOINLINE")
        w.add(f"{read}({pointer})")
    else:
        w.emit(f"if (!{pointer}) {w.fail}")
        w.add(f"{pointer}[1]++")


def _procedure(w: Writer) -> None:
    """Linux rejects a function that leaves a pointer to the stack in r0, even
    if it has no result."""
    count, name = w.rng.randint(2, 5), w.fresh_global("f")
    arrays = [_words(w) for _ in range(count)]
    parameters = ", ".join(f"u32 *a{i}" for i in range(count))

    def element(index: str) -> str:
        return f"a{w.rng.randrange(count)}[{index}]"

    with w.define(f"static NOINLINE void {name}({parameters})"):
        for _ in range(w.rng.randint(1, 3)):
            index = w.pick("i", "1", "2")
            head = w.pick("", f"if ({element('0')} & 1)")
            if index == "i":
                w.emit("#pragma nounroll")
                head = f"for (int i = 0; i < {_WORDS}; i++)"
            with w.block(head):
                w.emit(f"{element(index)} += {element(index)} ^ "
                       f"{element('3')};")
    w.emit(f"{name}({', '.join(arrays)});")
    w.add(" + ".join(f"{array}[1]" for array in arrays))


def _result_in_memory(w: Writer) -> None:
    """A bound must survive in a variable of the caller's."""
    c_type, words = w.pick("u64", "u64", "u32"), _words(w)
    find = w.function(
        "int", f"u32 from, {c_type} *index", f"if (from >= {_WORDS}) "
        "return -1; *index = from; return 0;",
        w.pick("static NOINLINE", "static INLINE"))
    source, index = bounded(w), w.local(c_type, "0")
    w.emit(f"if ({find}({source.name}, &{index}) < 0) {w.fail}")
    w.add(f"{words}[{index}]")


def _callback(w: Writer) -> None:
    """The verifier wants a result of 0 or 1, and knows nothing of `i`."""
    words = w.fresh("own")
    stop = w.pick("0", "words[0] > 40", "words[0] & 1", "!words[1]")
    callback = w.function(
        "long", f"{w.pick('u32', 'u64')} i, u32 *words",
        f"if (i >= {_WORDS}) return 1; words[0] += pattern[i] + "
        f"words[{w.pick('i', '1')}]; return {stop};", "static")
    w.emit(f"u32 {words}[{_WORDS}] = {{sum, 1}};",
           f"loop({w.unknown('u32', 9)}, {callback}, {words}, 0);")
    w.add(f"{words}[0]")


TASKS = (_choose, _choose, _procedure, _result_in_memory, _callback)
