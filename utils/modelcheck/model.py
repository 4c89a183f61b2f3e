"""Asks bpf-verify about objects, loaded as the guest loaded them."""

import csv
import re
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfcompare.parallel import each
from bpfcompare.verifier import Answer
from bpfkernel import elf
from bpfkernel.elf import Elf

# The verdict where bpf-verify gave none.
FAILED = "failed"

# Each call reads the kernel's BTF, which takes longer than most walks.
_OBJECTS_PER_CALL = 25
# From bpfkernel/agent/Help.c.
_LOADED_AS = "loaded as "
_NEW_TARGET = "a missing attach target is replaced by "

Rules = tuple[str, ...]


@dataclass(frozen=True)
class Prediction:
    verdict: str
    insns: int = 0
    reason: str = ""


# An object's programs by name. What concerns the whole object has none.
Predictions = dict[str, Prediction]


def _sections_of_functions(path: Path) -> dict[str, str]:
    file = Elf(path.read_bytes())
    return {file.symbol_names.at(symbol.name).decode(errors="replace"):
            file.name(section).decode(errors="replace")
            for section in file.sections if section.flags & elf.EXECUTE
            for symbol in file.symbols_in(section) if symbol.type == elf.FUNC}


def rules_for(path: Path, answer: Answer) -> Rules:
    """PROGRAM=SECTION, for those whose type or target the guest changed."""
    rules = []
    sections: dict[str, str] = {}
    for name, program in answer.items():
        section = ""
        for words in program.help:
            if words.startswith(_LOADED_AS):
                section = words.removeprefix(_LOADED_AS)
            elif words.startswith(_NEW_TARGET):
                sections = sections or _sections_of_functions(path)
                kind = (section or sections[name]).partition("/")[0]
                section = (f"{kind.removeprefix('?')}/"
                           + words.removeprefix(_NEW_TARGET))
        if section:
            rules.append(f"{name}={section}")
    return tuple(rules)


def _read(done: subprocess.CompletedProcess[str],
          paths: Sequence[Path]) -> dict[Path, Predictions]:
    reasons = {(file, name): reason for file, name, reason in re.findall(
        r"^(.*?): (\S+): (?:rejected|unknown): (.*)$", done.stderr, re.M)}
    found: dict[Path, Predictions] = {path: {} for path in paths}
    for row in csv.DictReader(done.stdout.splitlines()):
        found[Path(row["file"])][row["program"]] = Prediction(
            row["verdict"], int(row["insns"] or 0),
            reasons.get((row["file"], row["program"]), ""))
    return found


@dataclass(frozen=True)
class Model:
    tool: Path
    # X.Y
    kernel: str
    btf: Path
    modules: Sequence[Path]
    # For one call.
    seconds: int

    def arguments(self, rules: Rules) -> list[str]:
        return ["--kernel", self.kernel, "--btf", str(self.btf),
                *(f"--module={path}" for path in self.modules),
                *(f"--load-as={rule}" for rule in rules)]

    def _call(self, rules: Rules,
              paths: Sequence[Path]) -> dict[Path, Predictions]:
        try:
            done = subprocess.run(
                [self.tool, "--csv", *self.arguments(rules), *paths],
                stdin=subprocess.DEVNULL, capture_output=True,
                encoding="utf-8", errors="replace", timeout=self.seconds)
        except subprocess.TimeoutExpired:
            failure = "it did not finish in time"
        else:
            if done.returncode in (0, 1):
                return _read(done, paths)
            failure = next((line.replace(f"{paths[0]}: ", "")
                            for line in done.stderr.splitlines()
                            if re.search(r"error:|Assertion", line)),
                           f"it ended with status {done.returncode}")
        if len(paths) == 1:
            return {paths[0]: {"": Prediction(FAILED, reason=failure)}}
        # One object must not cost the others their verdicts.
        return {path: self._call(rules, [path])[path] for path in paths}

    def predict(self, objects: Mapping[Path, Rules],
                jobs: int) -> dict[Path, Predictions]:
        alike = defaultdict(list)
        for path, rules in objects.items():
            alike[rules].append(path)
        calls = [(rules, paths[start:start + _OBJECTS_PER_CALL])
                 for rules, paths in alike.items()
                 for start in range(0, len(paths), _OBJECTS_PER_CALL)]
        return {path: predictions
                for found in each(f"Running the model of Linux {self.kernel}",
                                  lambda call: self._call(*call), calls, jobs)
                for path, predictions in found.items()}
