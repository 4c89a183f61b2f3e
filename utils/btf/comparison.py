"""Finds where two compilers' BTF for one source differs to a loader.

Static functions, line records and the places and numbers of relocations follow
from the code that was generated, so they are not compared.
"""

from collections.abc import Iterator

from btf.graph import ALIASES, RECORDS, Graph, Kind, Type
from btf.printing import describe, describe_relocation


def _roots(graph: Graph) -> dict[str, Type]:
    roots = {f"{node.kind.name.lower()} {node.name}": node
             for node in graph.types
             if node.kind in (Kind.VAR, Kind.DATASEC)
             or node.kind == Kind.FUNC and node.detail}
    for relocation in graph.relocations:
        roots["reloc " + describe_relocation(relocation)] = relocation.root
    return roots


def _shape(node: Type) -> object:
    """All there is to a node but the types that it refers to."""
    if node.kind == Kind.DATASEC:
        return sorted((entry.type.name, entry.size)
                      for entry in node.entries if entry.type)
    if node.kind == Kind.ENUM and not node.entries:
        return node.name  # Only declared, so its size is a guess.
    return (node.kind, node.name, node.flag, node.size, node.detail,
            sorted(node.tags), node.section,
            [(entry.name, entry.value, entry.size) for entry in node.entries])


def _describe(node: Type) -> str:
    return describe(node) + (f" in {node.section}" if node.section else "")


def _declares(declaration: Type, record: Type) -> bool:
    return (declaration.kind == Kind.FWD and record.kind in RECORDS
            and declaration.name == record.name
            and declaration.flag == (record.kind == Kind.UNION))


class _Walk:
    """Walks two graphs in step, and visits each pair of nodes once."""

    def __init__(self) -> None:
        self.seen: set[tuple[Type, Type, bool, bool]] = set()

    def differences(self, expected: Type, actual: Type) -> Iterator[str]:
        # Whether a record that only a member points to is complete depends on
        # what else the code uses, unless the pointer is tagged or in a map.
        stack = [(expected, actual, False, expected.section == ".maps")]
        while stack:
            step = stack.pop()
            left, right, prunable, in_map = step
            if step in self.seen:
                continue
            self.seen.add(step)
            if prunable and (_declares(left, right) or _declares(right, left)):
                continue
            if _shape(left) != _shape(right):
                yield f"expected {_describe(left)}, found {_describe(right)}"
                continue
            if left.target and right.target:
                passes_on = left.kind in (*ALIASES, Kind.PTR, Kind.ARRAY)
                stack.append((
                    left.target, right.target,
                    prunable and passes_on and left.kind != Kind.TYPE_TAG,
                    in_map and left.kind != Kind.PTR))
            if left.kind != Kind.DATASEC:
                prunable = left.kind in RECORDS and not in_map
                stack += [(one.type, other.type, prunable, in_map)
                          for one, other in zip(left.entries, right.entries)
                          if one.type and other.type]


def compare(expected: Graph, actual: Graph) -> list[str]:
    """Compares variables, sections, functions that are not static and the set
    of CO-RE relocations, with their types and tags. Returns a line for each
    difference."""
    left, right = _roots(expected), _roots(actual)
    found = [f"missing: {name}" for name in left if name not in right]
    found += [f"extra: {name}" for name in right if name not in left]
    walk = _Walk()
    for name in left:
        if name in right:
            found += [f"{name}: {difference}" for difference
                      in walk.differences(left[name], right[name])]
    return found
