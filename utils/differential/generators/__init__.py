"""The sources of test programs. Each module or package has a GENERATOR."""

from . import csmith, expanded, mixed, ordinary, relocated, safe

GENERATORS = (mixed.GENERATOR, expanded.GENERATOR, expanded.KERNEL_GENERATOR,
              relocated.GENERATOR, csmith.GENERATOR, safe.GENERATOR,
              ordinary.GENERATOR)
