"""The sources of test programs. Each module or package has a GENERATOR."""

from . import csmith, expanded, mixed, ordinary, relocated, safe

GENERATORS = (mixed.GENERATOR, mixed.UNROLLED_GENERATOR,
              expanded.GENERATOR, expanded.KERNEL_GENERATOR,
              relocated.GENERATOR, csmith.GENERATOR, safe.GENERATOR,
              safe.NATURAL_GENERATOR, ordinary.GENERATOR)

# Their programs lack a check, so they may be loaded and must not be run.
UNSAFE_GENERATORS = (safe.UNSAFE_GENERATOR, ordinary.UNSAFE_GENERATOR)
