"""What the commands share: errors, child processes and the cache."""

import argparse
import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

VERSION = "llvm-bpf 0.1.0"

Command = Sequence[str | Path]


class Error(Exception):
    """A failure that is reported in plain words."""


def run_main(main: Callable[[], int]) -> NoReturn:
    """Runs a command. An Error ends it with one message and status 2."""
    try:
        sys.exit(main())
    except Error as error:
        message = str(error)
    except OSError as error:
        message = str(error.strerror or error)
        if error.filename:
            message = f"{error.filename}: {message}"
    except KeyboardInterrupt:
        sys.exit(130)
    print(f"{Path(sys.argv[0]).name}: error: {message}", file=sys.stderr)
    sys.exit(2)


def find_tools() -> Path:
    """Follows the links by which we were started, as far as the tool chain."""
    link = Path(sys.argv[0]).absolute()
    while not (link.parent / "bpf-delta").exists():
        if not link.is_symlink():
            raise Error(f"cannot find the tool chain; run the {link.name} "
                        "that is in the build's bin folder")
        link = link.parent.resolve() / link.readlink()
    return link.parent.resolve()


def positive(text: str) -> int:
    """For argparse."""
    if int(text) < 1:
        raise ValueError
    return int(text)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def regex(text: str) -> re.Pattern[str]:
    """For argparse."""
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"bad regular expression: {error}")


def tail(text: str, lines: int = 20) -> str:
    return "\n".join(text.splitlines()[-lines:])


def run(command: Command, cwd: Path | None = None,
        pass_fds: Sequence[int] = ()) -> str:
    """Returns the output of a command that must succeed."""
    done = subprocess.run(command, cwd=cwd, pass_fds=pass_fds,
                          stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace")
    if done.returncode:
        raise Error(f"{command[0]} failed:\n"
                    + tail(done.stderr or done.stdout))
    return done.stdout


def digest(parts: Iterable[bytes]) -> str:
    """A short name for some contents."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()[:12]


def write_whole(path: Path, text: str) -> None:
    """A reader finds all of the text, or no file."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent,
                                     delete=False) as partial:
        partial.write(text)
    os.replace(partial.name, path)


def cache_directory() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("BPF_CACHE_DIR") or base / "llvm-bpf").resolve()


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Excludes other threads and processes that lock the same path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(directory: Path, fill: Callable[[Path], None],
           version: str = "") -> Path:
    """Fills a directory afresh, unless an earlier call for the same version
    got to the end of that."""
    complete = directory / ".complete"
    with locked(directory):
        if not complete.exists() or complete.read_text() != version:
            if directory.exists():
                shutil.rmtree(directory)
            directory.mkdir()
            fill(directory)
            complete.write_text(version)
    return directory
