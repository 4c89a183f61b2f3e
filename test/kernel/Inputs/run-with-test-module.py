"""Runs an object in the newest kernel, with the module of its selftests."""

import sys
from pathlib import Path

from bpfkernel import NEWEST, Guest, Request
from kerneltree.tree import Tree

with Guest(Tree(NEWEST).system) as guest:
    for program in guest.load(Request(Path(sys.argv[1]).read_bytes())):
        print(program.name, program.verdict, program.retval, program.reason)
