"""Prints a comparison, and writes it as CSV."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from .builds import BuiltPair
from .figure import Figure, Sample, setbacks, table
from .programs import SIZES, ProgramPair, count_accepted, size_figures
from .verifier import Verified

# The programs that each kernel saw, by its number.
Results = Mapping[str, Sequence[ProgramPair]]


def _why(program: Verified) -> str:
    return f"{program.verdict}: {program.reason}"


def lost_files(pairs: Iterable[BuiltPair]) -> list[BuiltPair]:
    return [pair for pair in pairs
            if pair.stock.object and not pair.ours.object]


def _print_figures(figures: Iterable[Figure], top: int) -> None:
    figures = [figure for figure in figures if figure.samples]
    if figures:
        print(f"\n{table(figures)}")
    for figure in figures:
        if lines := setbacks(figure, top):
            print("", figure.title, *lines, sep="\n")


def print_files(pairs: Sequence[BuiltPair], top: int) -> None:
    print(f"Of {len(pairs)} objects, "
          f"{sum(bool(pair.stock.object) for pair in pairs)} come from stock "
          f"and {sum(bool(pair.ours.object) for pair in pairs)} from us.")
    for pair in lost_files(pairs):
        print(f"  LOST {pair.name}: {pair.ours.error}")
    for pair in pairs:
        if not pair.stock.object:
            label = "gained" if pair.ours.object else "neither builds"
            print(f"  {label} {pair.name}: stock's: {pair.stock.error}")
    _print_figures([Figure("compile CPU seconds", [
        Sample(pair.name, pair.stock.cpu_seconds, pair.ours.cpu_seconds)
        for pair in pairs if pair.stock.object and pair.ours.object])], top)


def _print_unloaded(programs: Iterable[ProgramPair]) -> None:
    """Those of an object that fail for one reason share a line."""
    groups = defaultdict(list)
    for pair in programs:
        if not pair.stock.accepted and not pair.ours.accepted:
            why = _why(pair.ours)
            if pair.stock.verdict != pair.ours.verdict:
                why += f"; stock's is {_why(pair.stock)}"
            groups[pair.object, why].append(pair.name)
    for (name, why), names in groups.items():
        which = f"/{','.join(names)}" if any(names) else ""
        print(f"  neither loads {name}{which}: {why}")


def print_kernel(kernel: str, programs: Sequence[ProgramPair],
                 fewest_slots: int, top: int) -> None:
    print(f"\nLinux {kernel}: {count_accepted(programs)}.")
    for pair in programs:
        if pair.lost:
            print(f"  LOST {pair}: {_why(pair.ours)}")
    for pair in programs:
        if pair.gained:
            print(f"  gained {pair}: stock's is {_why(pair.stock)}")
    _print_unloaded(programs)
    helped = Counter(words for pair in programs
                     for words in dict.fromkeys([*pair.stock.help,
                                                 *pair.ours.help]))
    for words, count in helped.most_common():
        print(f"  help for {count} of them: {words}")

    measured = [pair for pair in programs if pair.is_measured(fewest_slots)]
    print(f"\nBoth load {len(measured)} that have {fewest_slots} slots or more"
          " from stock." + " Ratios are ours to stock's." * bool(measured))
    _print_figures(size_figures(measured), top)


def print_summary(pairs: Sequence[BuiltPair], results: Results) -> None:
    print(f"\nObjects: {len(lost_files(pairs))} lost")
    for kernel, programs in results.items():
        print(f"Programs on Linux {kernel}: "
              f"{sum(pair.lost for pair in programs)} lost, "
              f"{sum(pair.gained for pair in programs)} gained")


def as_csv(pairs: Sequence[BuiltPair], results: Results) -> str:
    """A row for each object, then one for each program on each kernel."""
    sides = ("stock", "ours")
    columns = {field: title.lower().replace(" ", "_")
               for field, title in SIZES.items()}
    text = io.StringIO()
    writer = csv.DictWriter(text, [
        "kernel", "object", "program", "type",
        *(f"{side}_{column}" for column in ("verdict", *columns.values(),
                                            "compile_seconds", "reason")
          for side in sides), "help"], lineterminator="\n")
    writer.writeheader()
    for pair in pairs:
        row = {"object": pair.name}
        for side, built in zip(sides, (pair.stock, pair.ours)):
            row[f"{side}_verdict"] = "built" if built.object else "not built"
            row[f"{side}_reason"] = built.error
            if built.cpu_seconds:
                row[f"{side}_compile_seconds"] = f"{built.cpu_seconds:.3f}"
        writer.writerow(row)
    for kernel, programs in results.items():
        for program in programs:
            loaded = program.stock if program.stock.type else program.ours
            row = {"kernel": kernel, "object": program.object,
                   "program": program.name, "type": loaded.type,
                   "help": "; ".join(loaded.help)}
            for side, verified in zip(sides, (program.stock, program.ours)):
                row[f"{side}_verdict"] = verified.verdict
                if verified.accepted:
                    row |= {f"{side}_{column}": getattr(verified, field)
                            for field, column in columns.items()}
                else:
                    row[f"{side}_reason"] = verified.reason
            writer.writerow(row)
    return text.getvalue()
