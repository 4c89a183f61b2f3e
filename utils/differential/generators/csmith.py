"""Csmith's programs, with its default options and a runtime that needs no C
library."""

import random
import tempfile
from pathlib import Path

from bpfkernel.host import run

from ..program import Generator, Program

_INTEGERS = "".join(f"""\
typedef s{bits} int{bits}_t;
typedef u{bits} uint{bits}_t;
#define INT{bits}_MAX __INT{bits}_MAX__
#define INT{bits}_MIN (-INT{bits}_MAX - 1)
#define UINT{bits}_MAX __UINT{bits}_MAX__
""" for bits in (8, 16, 32, 64))

_PRELUDE = _INTEGERS + """\
#define INT_MAX __INT_MAX__
#define CHAR_BIT 8
#define FLT_MAX __FLT_MAX__
#define DBL_MAX __DBL_MAX__
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#include <csmith/safe_math.h>

static u64 checksum;
static NOINLINE void observe(u64 value) { checksum = checksum * 33 + value; }
#define transparent_crc(value, name, verbose) observe(value)
#define platform_main_begin()
#define platform_main_end(checksum, verbose)
#define crc32_gentab()
#define printf(...) 0
#define strcmp(a, b) 1
"""


def generate(name: str, rng: random.Random) -> Program:
    # Csmith writes a file into the directory where it runs.
    with tempfile.TemporaryDirectory(prefix="csmith-") as directory:
        text = run(["csmith", "--seed", str(rng.getrandbits(32))],
                   Path(directory))
    text = text.replace('#include "csmith.h"', "")
    text = text.replace("int main (", f"static int {name}_main (")
    text += f"u64 {name}(void) {{ {name}_main(1, 0); return checksum; }}\n"
    return Program(text, any_byte_order="union U" not in text)


GENERATOR = Generator("csmith", generate, _PRELUDE, share=1, batch_size=1,
                      always_valid=False)
