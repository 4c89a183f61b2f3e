"""The sources of test programs. Each module or package has a GENERATOR."""

from . import csmith, mixed, relocated, safe

GENERATORS = (mixed.GENERATOR, relocated.GENERATOR, csmith.GENERATOR,
              safe.GENERATOR)
