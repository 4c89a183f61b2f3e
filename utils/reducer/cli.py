"""Shrinks a C, IR or MIR file for as long as it shows a failure.

Writes the smallest file that it finds, and beside it a script that reproduces
the failure. Both are kept up to date, so an interruption loses nothing. Flags
after -- go to the compiler: clang for C, and llc for IR and MIR.
"""

import argparse
import os
import re
import resource
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bpfkernel import KERNELS
from bpfkernel.host import VERSION, Error, find_tools, note, regex, run, tail

from .failures import (Bench, CompilerError, Crash, Failure, Rejection, Script,
                       Uninteresting)
from .miscompile import Miscompile
from .search import reduce
from .session import Session, script_for
from .tools import Compiler, Language, read_text, write_text

_LANGUAGES = {".c": Language.C, ".i": Language.C, ".ll": Language.IR,
              ".bc": Language.IR, ".mir": Language.MIR}
_NO_PASSES = ("-Xclang", "-disable-llvm-passes")


def _program(name: str) -> Path:
    found = shutil.which(Path(name).absolute()) or shutil.which(name)
    if not found:
        raise argparse.ArgumentTypeError(f"{name} is not an executable file")
    return Path(found).absolute()


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        usage="%(prog)s FAILURE [OPTION...] FILE [-- FLAG...]")
    add = parser.add_argument
    add("--version", action="version", version=VERSION)
    add("file", type=Path, metavar="FILE", help=", ".join(_LANGUAGES))
    add("-o", "--output", type=Path, metavar="FILE",
        help="default: NAME.reduced.SUFFIX in the current folder; for C, "
             "the suffix chooses between .c and .ll")
    add("--compiler", type=_program, metavar="PROGRAM",
        help="use this in place of clang or llc")
    add("--time-limit", type=int, default=60, metavar="SECONDS",
        help="for each step of a test (default: %(default)s)")
    add("--kernel", choices=KERNELS, default="6.12",
        help="for --rejected (default: %(default)s)")
    add("--reference", choices=("native", "O0"),
        help="for --miscompile (default: native, and O0 for MIR)")
    add("--runs-program", action="store_true",
        help="for --test on MIR: the script loads or runs the program, so "
             "leave no register undefined")
    choose = parser.add_argument_group(
        "failures").add_mutually_exclusive_group(required=True).add_argument
    choose("--crash", action="store_true", help="the compiler crashes")
    choose("--error", type=regex, metavar="REGEX",
           help="the compiler fails with this message")
    choose("--rejected", type=regex, metavar="REGEX",
           help="the kernel's verifier rejects a program with this message")
    choose("--miscompile", action="store_true",
           help="a function test* returns a wrong value in bpf-run")
    choose("--test", type=_program, metavar="SCRIPT",
           help="the script, given the file, ends with status 0")

    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:end])
    options.flags = words[end + 1:]
    if options.time_limit < 1:
        parser.error("the time limit must be at least 1")
    if options.test and (options.flags or options.compiler):
        parser.error("with --test, the script chooses the compiler and flags")
    return options


def _choose_failure(options: argparse.Namespace, language: Language,
                    bench: Bench) -> Failure:
    if options.crash:
        return Crash(bench)
    if options.error:
        return CompilerError(bench, options.error)
    if options.rejected:
        return Rejection(bench, options.rejected, options.kernel)
    if options.test:
        return Script(bench, options.test, options.runs_program)
    if language is Language.MIR and options.reference == "native":
        raise Error("MIR has no native reference")
    return Miscompile(
        bench, language is not Language.MIR and options.reference != "O0")


def _choose_compiler(options: argparse.Namespace, language: Language,
                     text: str, tools: Path) -> Compiler:
    if language is Language.C:
        return Compiler(language, options.compiler or tools / "clang", [
            "--target=bpf", "-O2", "-g", "-c", "-fno-crash-diagnostics",
            f"-I{options.file.absolute().parent}", *options.flags])

    def has_flag(pattern: str) -> bool:
        return any(re.match(f"--?({pattern})", flag) for flag in options.flags)

    if language is Language.MIR and not (
            options.test or has_flag("start-before|start-after|run-pass")):
        raise Error("say where in llc's pipeline this MIR belongs, as in "
                    "'-- -start-after=finalize-isel'")
    flags = options.flags
    if not has_flag("filetype|run-pass|stop-"):
        flags = ["-filetype=obj", *flags]
    if "target triple" not in text and not has_flag("mtriple|march"):
        flags = ["-mtriple=bpf", *flags]
    return Compiler(language, options.compiler or tools / "llc", flags)


def _as_ir(session: Session, source: Path) -> Iterator[Session]:
    """The IR of a C file, after and before the optimizer, if it fails too."""
    bench, clang = session.failure.bench, session.compiler
    output = bench.scratch / "emitted.ll"
    for before, after in ((), _NO_PASSES), (_NO_PASSES, ()):
        try:
            bench.succeed(clang.adding("-S", "-emit-llvm", *before)
                          .command(source, output))
            compiler = replace(clang.adding("-Qunused-arguments", *after),
                               language=Language.IR)
            yield Session(session.failure, compiler, source.stem,
                          read_text(output))
        except Uninteresting:
            continue


def _check_validity(source: Path, session: Session) -> None:
    """The reducers work on what they have parsed and verified."""
    bench, language = session.failure.bench, session.compiler.language
    copy = bench.scratch / f"valid{language}"
    write_text(copy, session.best)
    parser = (["opt", "-disable-output"] if language is Language.IR else
              ["llc", "-mtriple=bpf", "-run-pass=none", "-o", os.devnull])
    done = bench.run([bench.tools / parser[0], *parser[1:], copy])
    if done.returncode:
        reason = done.stdout.partition("PLEASE submit")[0].rstrip()
        raise Error(f"{source} cannot be reduced, because it is not valid:\n"
                    + tail(reason.replace(str(copy), str(source))))


def _start(options: argparse.Namespace, bench: Bench) -> Session:
    source: Path = options.file
    if source.suffix not in _LANGUAGES:
        raise Error(f"{source}: the name must end in one of "
                    + ", ".join(_LANGUAGES))
    language = _LANGUAGES[source.suffix]
    text = (run([bench.tools / "opt", "-S", source.absolute()])
            if source.suffix == ".bc" else read_text(source))

    suffixes = [language]
    if language is Language.C and not options.test:
        suffixes.append(Language.IR)
    if options.output and options.output.suffix not in suffixes:
        raise Error(f"{options.output}: the name must end in "
                    + " or ".join(suffixes))
    if options.output:
        suffixes = [Language(options.output.suffix)]

    compiler = _choose_compiler(options, language, text, bench.tools)
    failure = _choose_failure(options, language, bench)
    try:
        session = Session(failure, compiler, source.stem, text)
    except Uninteresting as reason:
        raise Error(f"{source} does not show the failure, so there is nothing "
                    f"to reduce: {reason}".rstrip()) from None
    if language is not Language.C:
        _check_validity(source, session)
    elif Language.IR in suffixes:
        session = next(_as_ir(session, source.absolute()), session)
    if session.compiler.language not in suffixes:
        raise Error(f"the IR of {source} does not show the failure; give the "
                    "output the suffix .c")
    return session


def main() -> int:
    options = _parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with tempfile.TemporaryDirectory(prefix="bpf-reduce-") as scratch:
        session = _start(options, Bench(find_tools(), Path(scratch).resolve(),
                                        options.time_limit))
        output = options.output or Path(
            f"{options.file.stem}.reduced{session.compiler.language}")
        if not output.parent.is_dir():
            raise Error(f"{output}: there is no such folder")
        for path in output, script_for(output):
            for precious in options.file, options.test, options.compiler:
                if precious and path.exists() and path.samefile(precious):
                    raise Error(f"writing {path} would overwrite {precious}")

        session.keep_in(output)
        try:
            reduce(session)
        finally:
            note(f"{session.summary}; {script_for(output)} reproduces the "
                 "failure:")
            print(session.reproduction, flush=True)
    return 0
