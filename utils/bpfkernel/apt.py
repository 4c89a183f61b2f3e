"""Unpacks Debian's packages. Installing them would add a kernel to the host,
and need root."""

import contextlib
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .host import Error, note, run

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_NO_LISTS = ("This needs Debian 12's package lists for x86-64: run "
             "'apt-get update'.")

# The host's proxies and credentials apply. Its lists, pins and hooks do not.
_CONFIGURATION = """\
#clear APT::Update;
#clear APT::Default-Release;
APT::Update::Error-Mode "any";
Dir::Cache "{state}";
Dir::State::lists "{state}/lists";
Dir::State::status "/dev/null";
Dir::Etc::SourceList "{state}/sources.list";
Dir::Etc::SourceParts "/dev/null";
Dir::Etc::Preferences "/dev/null";
Dir::Etc::PreferencesParts "/dev/null";
"""


@dataclass(frozen=True)
class Apt:
    """One set of package lists; by default the host's."""

    options: tuple[str, ...] = ()

    def dependencies(self, package: str, pattern: str) -> list[str]:
        """Those of the package's dependencies whose names match."""
        listed = run(["env", "LC_ALL=C", "apt-cache", *self.options, "depends",
                      package, "apt"])
        return [name for name in re.findall(r"Depends: <?([^\s>]+)", listed)
                if re.search(pattern, name)]

    def dependency(self, package: str, pattern: str) -> str:
        """The first of them, which must exist."""
        found = self.dependencies(package, pattern)
        if not found:
            raise Error(f"apt does not know {package}. {_NO_LISTS}")
        return found[0]

    def kernel_packages(self, metapackage: str) -> list[str]:
        """The image's package, and those that newer ones are split into."""
        image = self.dependency(metapackage, "^linux-image")
        return [image, *self.dependencies(
            image, r"^linux-(base|binary|modules)-\d")]

    def unpack(self, packages: Iterable[str], root: Path) -> None:
        for package in packages:
            with self._download(package, "download") as files:
                run(["dpkg-deb", "--extract", *files.iterdir(), root])

    def unpack_source(self, package: str, root: Path) -> None:
        """The package's source as its authors released it."""
        with self._download(package, "source", "--download-only") as files:
            run(["tar", "--extract", "--strip-components=1", "--no-same-owner",
                 "--file", next(files.glob("*.orig.tar.?z"))], cwd=root)

    @contextlib.contextmanager
    def _download(self, package: str, *command: str) -> Iterator[Path]:
        note(f"Downloading {package}")
        with tempfile.TemporaryDirectory() as scratch:
            run(["apt-get", *self.options, *command, package], Path(scratch))
            yield Path(scratch)


@contextlib.contextmanager
def suite(name: str | None, sources: bool = False) -> Iterator[Apt]:
    """The lists of another Debian release, from the mirror that the host uses
    for its own. Without a name, the host's lists."""
    if not name:
        yield Apt()
        return
    mirrors = run(["apt-get", "indextargets", "--format", "$(REPO_URI)",
                   "Label: Debian"]).split()
    if not mirrors:
        raise Error(f"apt knows no mirror of Debian. {_NO_LISTS}")
    kind, index = ("deb-src", "Sources") if sources else ("deb", "Packages")
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        (state / "lists/partial").mkdir(parents=True)
        (state / "sources.list").write_text(
            f"{kind} [arch=amd64 target={index} signed-by={_KEYRING}] "
            f"{mirrors[0]} {name} main\n", encoding="utf-8")
        (state / "apt.conf").write_text(_CONFIGURATION.format(state=state),
                                        encoding="utf-8")
        apt = Apt(("--config-file", str(state / "apt.conf")))
        note(f"Reading the package lists of Debian's {name}")
        run(["apt-get", *apt.options, "update"])
        yield apt
