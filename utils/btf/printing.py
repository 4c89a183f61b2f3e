"""Prints a graph as sorted text in which no type id appears."""

from collections.abc import Iterator

from btf.graph import (ALIASES, ENUMS, LINKAGES, QUALIFIERS, RECORDS, Entry,
                       Graph, Kind, Place, Relocation, Type)

_ENCODINGS = {0: "unsigned", 1: "signed", 2: "char", 4: "bool"}


def _keyword(node: Type) -> str:
    if node.kind == Kind.FWD:
        return "union" if node.flag else "struct"
    return node.kind.name.lower()


def _tags(node: Type, component: int = -1) -> str:
    return "".join(f' tag("{text}")'
                   for tagged, text in node.tags if tagged == component)


def _entry(owner: Type, index: int, entry: Entry) -> str:
    if owner.kind in ENUMS:
        return f"{entry.name} = {entry.value}"
    width = f":{entry.size}" if entry.size else ""
    return (f"{entry.name or '_'}: {spell(entry.type)} @{entry.value}{width}"
            + _tags(owner, index))


def _body(node: Type) -> str:
    entries = ", ".join(_entry(node, index, entry)
                        for index, entry in enumerate(node.entries))
    signed = " signed" if node.kind in ENUMS and node.flag else ""
    return f"size={node.size}{signed} {{{entries}}}{_tags(node)}"


def _signature(prototype: Type, tagged: Type) -> str:
    def parameter(index: int, entry: Entry) -> str:
        if entry.type and entry.type.kind == Kind.VOID:
            return "..."
        name = f"{entry.name}: " if entry.name else ""
        return name + spell(entry.type) + _tags(tagged, index)

    parameters = ", ".join(parameter(*numbered)
                           for numbered in enumerate(prototype.entries))
    return f"({parameters}) -> {spell(prototype.target)}"


def spell(node: Type | None) -> str:
    """Spells a reference, from left to right: `*const [4]int`."""
    if not node or node.kind == Kind.VOID:
        return "void"
    if node.kind == Kind.PTR:
        return "*" + spell(node.target)
    if node.kind == Kind.ARRAY:
        return f"[{node.size}]{spell(node.target)}"
    if node.kind in QUALIFIERS:
        return f"{_keyword(node)} {spell(node.target)}"
    if node.kind == Kind.TYPE_TAG:
        return f'tag("{node.name}") {spell(node.target)}'
    if node.kind == Kind.FUNC_PROTO:
        return "fn" + _signature(node, node)
    if node.kind in (*RECORDS, *ENUMS, Kind.FWD):
        return f"{_keyword(node)} {node.name or _body(node)}"
    return node.name


def describe(node: Type) -> str:
    """The line that defines a named type or a declaration."""
    if node.kind == Kind.INT:
        return (f"int {node.name} size={node.size} bits={node.detail & 0xFF} "
                + _ENCODINGS.get(node.detail >> 24, "invalid"))
    if node.kind == Kind.FLOAT:
        return f"float {node.name} size={node.size}"
    if node.kind == Kind.TYPEDEF:
        return f"typedef {node.name} = {spell(node.target)}{_tags(node)}"
    if node.kind == Kind.FWD:
        return f"fwd {spell(node)}"
    if node.kind == Kind.DATASEC:
        places = ", ".join(f"{spell(entry.type)} size={entry.size}"
                           for entry in node.entries)
        return f"datasec {node.name} {{{places}}}"
    if node.kind in (Kind.FUNC, Kind.VAR) and node.target:
        rest = (_signature(node.target, node) if node.kind == Kind.FUNC
                else ": " + spell(node.target))
        return (f"{_keyword(node)} {node.name}{rest} {LINKAGES[node.detail]}"
                + _tags(node))
    if node.kind in (*RECORDS, *ENUMS) and node.name:
        return f"{spell(node)} {_body(node)}"
    return spell(node)


def _path(relocation: Relocation) -> str:
    """The access string in names: `.a[2].b`."""
    steps = [int(step) for step in relocation.access.split(":")]
    path = ""
    if not relocation.kind.startswith("enumerator"):
        first = steps.pop(0)
        path = f"[{first}]" if first else ""
    node: Type | None = relocation.root
    for step in steps:
        while node and node.kind in ALIASES:
            node = node.target
        if node and node.kind == Kind.ARRAY:
            path, node = f"{path}[{step}]", node.target
        elif node and step < len(node.entries):
            entry = node.entries[step]
            path, node = f"{path}.{entry.name or '_'}", entry.type
        else:
            return path + ".<invalid>"
    return path


def describe_relocation(relocation: Relocation) -> str:
    return (f"{relocation.kind} {spell(relocation.root)}{_path(relocation)}"
            f" ({relocation.access})")


def _code(graph: Graph) -> Iterator[str]:
    """Each function's records, at their distances from its start in slots."""
    records: list[tuple[Place, str]] = [
        (line.place,
         f"line {line.path}:{line.line}:{line.column} |{line.text}|")
        for line in graph.lines]
    records += [(relocation.place, "reloc " + describe_relocation(relocation))
                for relocation in graph.relocations]
    records = [(place, "") for place in graph.functions] + records
    start = 0
    for place, text in sorted(records, key=lambda record: (record[0].section,
                                                           record[0].slot)):
        if text:
            yield f"  +{place.slot - start} {text}"
        else:
            start = place.slot
            yield f"code {graph.functions[place].name} in {place.section}"


def dump(graph: Graph) -> str:
    definitions = sorted(
        describe(node) for node in graph.types
        if node.name and node.kind not in (Kind.DECL_TAG, Kind.TYPE_TAG)
        or node.kind in ENUMS)
    return "".join(line + "\n" for line in (*definitions, *_code(graph)))
