"""Reads the BPF entries of a compile_commands.json, as commands that write
nothing into the user's folders."""

import itertools
import json
import os
import re
import shlex
import sysconfig
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bpfkernel.host import Error, find_tools, note

_TOOL = re.compile(r"(?!-)(?:.*[/-])?(clang|clang\+\+|opt|llc)(?:-[\d.]+)?")
_BPF_TARGET = re.compile(r"(^| )--?(target|march|mtriple)[= ]bpf")
_OWN_SYSTEM_HEADERS = re.compile(r"-nostd(lib)?inc|(--|-i)sysroot.*")
_OPERATORS = ("|", "||", "&&", "&", ";")
# Commands that make no code, or that the driver started itself.
_NO_OBJECT = {"-E", "-M", "-MM", "-fsyntax-only", "--analyze", "-cc1"}
# Their values may look like flags.
_FORWARDING = ("-mllvm", "-Xclang", "-Xpreprocessor", "-Xassembler")
# Flags that name a file to write, or are about one. Those of the first kind
# may have their value in the next word.
_WRITING_WITH_VALUE = re.compile(
    r"-o|--output|-M[FTQJ]|--?serialize-diagnostics"
    r"|-gen-cdb-fragment-path")
_WRITING = re.compile(
    r"-M([FTQJ].+|M?D|P)|-Wp,-M.*|--?save-(temps|stats).*"
    r"|--write-(user-)?dependencies|-ftime-trace.*|-fproc-stat-report.*"
    r"|-foptimization-record-file=.*|-[cS]"
    # With the plugin, stock would be us.
    r"|-(fplugin|load)=.*libLLVMBPF.*")
_LLVM_OUTPUT = re.compile(r"--?(o|filetype)(=.*)?")


@dataclass(frozen=True)
class Step:
    """A tool that takes "-o", and but for clang reads standard input."""

    tool: str
    flags: Sequence[str]


@dataclass(frozen=True)
class Entry:
    # The object's path, relative to the others.
    name: str
    directory: Path
    steps: Sequence[Step]


def _split(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars="|&;")
    lexer.whitespace_split, lexer.commenters = True, ""
    return list(lexer)


def _expand(words: Iterable[str], directory: Path) -> Iterator[str]:
    for word in words:
        if word.startswith("@") and (directory / word[1:]).is_file():
            yield from shlex.split((directory / word[1:]).read_text(
                encoding="utf-8-sig", errors="surrogateescape"))
        else:
            yield word


def _implied_by_bpf_clang(flags: Sequence[str]) -> list[str]:
    """Its target and its headers, which stock must be given too."""
    if any(map(_OWN_SYSTEM_HEADERS.fullmatch, flags)):
        return ["--target=bpf"]
    headers = ["-internal-isystem", str(find_tools().with_name("include")),
               "-idirafter",
               f"/usr/include/{sysconfig.get_config_var('MULTIARCH')}"]
    return ["--target=bpf",
            *(word for flag in headers for word in ("-Xclang", flag))]


def _steps(words: Sequence[str], directory: Path) -> Iterator[Step]:
    """The LLVM tools of a shell command, without wrappers such as ccache."""
    for _, group in itertools.groupby(words, _OPERATORS.__contains__):
        command = list(itertools.takewhile(
            lambda word: not re.match(r"\d?[<>]", word), group))
        for index, word in enumerate(command):
            flags = list(_expand(command[index + 1:], directory))
            if found := _TOOL.fullmatch(word):
                if "bpf-clang" in Path(word).name:
                    flags = [*_implied_by_bpf_clang(flags), *flags]
                yield Step(found[1], flags)
                break
            # The compiler goes by another name, such as cc.
            if (flags and flags[0].startswith("-")
                    and _BPF_TARGET.search(" ".join(flags))
                    and not any(map(_TOOL.fullmatch, flags))):
                yield Step("clang", flags)
                break


def _clang_flags(flags: Iterable[str]) -> tuple[list[str], str | None]:
    """Those that write no file, and the output."""
    kept, output, words = [], None, iter(flags)
    for word in words:
        if word in _FORWARDING:
            value = next(words, "")
            if value == "-dependency-file":
                next(words, ""), next(words, "")
            else:
                kept += [word, value]
        elif _WRITING_WITH_VALUE.fullmatch(word):
            value = next(words, "")
            if word in ("-o", "--output"):
                output = value
        elif found := re.fullmatch(r"(?:--output=|-o)(.+)", word):
            output = found[1]
        elif not _WRITING.fullmatch(word):
            kept.append(word)
    return kept, output


def _llvm_flags(flags: Iterable[str],
                source: str | None) -> tuple[list[str], str | None]:
    """Those of opt or llc without the input and the output, and the latter."""
    kept, output, words = [], None, iter(flags)
    for word in words:
        if found := _LLVM_OUTPUT.fullmatch(word):
            value = found[2][1:] if found[2] else next(words, "")
            if found[1] == "o":
                output = value
        elif (word not in ("-", source) and not word.endswith((".ll", ".bc"))
              and "libLLVMBPF" not in word):
            kept.append(word)
    return kept, output


def _entry(fields: dict[str, object], home: Path,
           llc_flags: Sequence[str] | None) -> Entry | None:
    """None unless it compiles for BPF."""
    directory, source = fields.get("directory"), fields.get("file")
    words = fields.get("arguments")
    if words is None and isinstance(command := fields.get("command"), str):
        words = _split(command)
    if not (isinstance(directory, str) and isinstance(source, str)
            and isinstance(words, list)
            and all(isinstance(word, str) for word in words)):
        raise ValueError('it needs "directory", "file", and "command" or '
                         '"arguments"')
    if "\0" in "".join([directory, source, *words]):
        raise ValueError("it has a null character")
    folder = home / directory
    clang, *later = [*_steps(words, folder)] or [Step("", [])]
    if not clang.tool.startswith("clang") or _NO_OBJECT & set(clang.flags):
        return None

    flags, output = _clang_flags(clang.flags)
    steps = [Step(clang.tool, flags)]
    if "-emit-llvm" in flags:
        for step in later:
            if step.tool in ("opt", "llc") and steps[-1].tool != "llc":
                flags, output = _llvm_flags(step.flags, output)
                steps.append(Step(step.tool, flags))
        if steps[-1].tool != "llc":
            steps.append(Step("llc", llc_flags or []))
    if not any(_BPF_TARGET.search(" ".join(step.flags)) for step in steps):
        return None
    if output in (None, "-", os.devnull):
        output = source
    name = os.path.splitext(os.path.normpath(folder / str(output)))[0]
    return Entry(name, folder, steps)


def _shorten_names(entries: list[Entry]) -> list[Entry]:
    common = os.path.commonpath([os.path.dirname(entry.name)
                                 for entry in entries])
    seen: Counter[str] = Counter()
    named = []
    for entry in entries:
        name = os.path.relpath(entry.name, common)
        seen[name] += 1
        # Several sets of flags may have gone to one output.
        suffix = f"#{seen[name]}" if seen[name] > 1 else ""
        named.append(replace(entry, name=f"{name}{suffix}.o"))
    return named


def read_database(path: Path, llc_flags: Sequence[str] | None) -> list[Entry]:
    """`llc_flags` are for the entries that end with LLVM IR."""
    try:
        listed = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise Error(f"{path}:{error.lineno}:{error.colno}: not JSON: "
                    f"{error.msg}") from None
    except UnicodeDecodeError:
        raise Error(f"{path} is not JSON in UTF-8") from None
    if not (isinstance(listed, list)
            and all(isinstance(fields, dict) for fields in listed)):
        raise Error(f"{path} is not a list of compile commands")

    entries: dict[str, Entry] = {}
    hint = ""
    for number, fields in enumerate(listed, 1):
        try:
            entry = _entry(fields, path.absolute().parent, llc_flags)
        except ValueError as error:
            raise Error(f"{path}: entry {number}: {error}") from None
        if entry and not entry.directory.is_dir():
            raise Error(f"{path}: entry {number}: there is no folder "
                        f"{entry.directory}")
        if entry:
            entries[repr(entry)] = entry
        elif llc_flags is None and "-emit-llvm" in repr(fields):
            hint = (". Some end with LLVM IR; if llc takes that to BPF, give "
                    "--llc-flags=-march=bpf")
    if not entries:
        raise Error(f"{path}: no command compiles for BPF{hint}")
    note(f"{len(entries)} of {len(listed)} commands build BPF objects{hint}")
    return _shorten_names(list(entries.values()))
