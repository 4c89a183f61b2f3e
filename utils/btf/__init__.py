"""Reads the BTF of BPF objects as a graph, to print it or to compare it."""

from btf.comparison import compare
from btf.decoding import decode
from btf.graph import Graph
from btf.printing import dump

__all__ = ["Graph", "compare", "decode", "dump"]
