"""Each limit, just inside and just past it, with the real command under a cap on memory and time.

Run `python -m tests.benchmarks.bench_limits`, on Linux. It takes some minutes; words after it choose the cases.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from engine.limits import MAX_EXPERTS, MAX_FILE_BYTES, MAX_NODES, MAX_QUESTIONS
from tests import limit_cases as cases
from tests.terminal import FRACTILE

MEMORY_BYTES, CPU_SECONDS, REFUSAL_SECONDS = 4 * 2**30, 120, 10
WORKS, REFUSED = "works", "refused"
IMPORT_AND_OPEN = {"import study FILE": WORKS, "check study": WORKS}
PAST = {"import study FILE": REFUSED}
MOST_CELLS, TOO_MANY_CELLS = [50, 50, 100, 100], [50, 50, 100, 101]


def long_rationales(folder, experts, letter):
    """A file of nearly 100 MB that is all text."""
    rows, path = 1_000, folder / "long.csv"
    text = letter * (MAX_FILE_BYTES // rows // len(letter.encode()) - 30)
    with path.open("w", encoding="utf-8") as file:
        file.write("expert,item,5%,50%,95%,rationale\n")
        file.writelines(f"E{n % experts},Q{n // experts},1,2,3,{text}\n" for n in range(rows))
    return path


def all_cases():
    """Each is a name, what makes the file in a folder, and the commands with what they should do."""
    for make in cases.PANEL_FILES:
        for what, inside, past in (
            ("experts", (MAX_EXPERTS, 20), (MAX_EXPERTS + 1, 20)),
            ("questions", (5, MAX_QUESTIONS), (5, MAX_QUESTIONS + 1)),
        ):
            yield f"most {what}, {make.__name__}", lambda f, m=make, n=inside: m(f, *n), IMPORT_AND_OPEN
            yield f"too many {what}, {make.__name__}", lambda f, m=make, n=past: m(f, *n), PAST
    uses = {"score study": WORKS, "export study out.csv": WORKS}
    yield "most answers", lambda f: cases.answers_csv(f, MAX_EXPERTS, MAX_QUESTIONS), IMPORT_AND_OPEN | uses
    yield "too many answers", lambda f: cases.answers_csv(f, MAX_EXPERTS + 1, MAX_QUESTIONS), PAST
    for suffix in cases.NETWORK_FILES:
        queried = {"import study FILE": WORKS, "query study": WORKS}
        yield f"most variables, {suffix}", lambda f, s=suffix: cases.network(f, s, MAX_NODES), queried
        yield f"too many variables, {suffix}", lambda f, s=suffix: cases.network(f, s, MAX_NODES + 1), PAST
        yield f"far too many variables, {suffix}", lambda f, s=suffix: cases.network(f, s, 100 * MAX_NODES), PAST
    yield "most variables, votes", lambda f: cases.votes(f, MAX_NODES), IMPORT_AND_OPEN
    yield "too many variables, votes", lambda f: cases.votes(f, MAX_NODES + 1), PAST
    small = {make.__name__: lambda f, m=make: m(f, 2, 2) for make in cases.PANEL_FILES if make is not cases.elicipy}
    small |= {suffix: lambda f, s=suffix: cases.network(f, s, 2) for suffix in cases.NETWORK_FILES}
    for name, make in small.items():
        yield f"most bytes, {name}", lambda f, m=make: cases.padded(m(f), MAX_FILE_BYTES), IMPORT_AND_OPEN
        yield f"too many bytes, {name}", lambda f, m=make: cases.padded(m(f), MAX_FILE_BYTES + 1), PAST
    yield "most text", lambda f: long_rationales(f, 10, "e"), IMPORT_AND_OPEN
    yield "too much text for one expert's file", lambda f: long_rationales(f, 1, "é"), PAST
    expanded = {"query FILE": WORKS, "export FILE out.net": WORKS}
    yield "most cells, Noisy-MAX", lambda f: cases.noisy_family(f, MOST_CELLS), expanded
    yield "too many cells, Noisy-MAX", lambda f: cases.noisy_family(f, TOO_MANY_CELLS), {"export FILE o.net": REFUSED}
    past_what_bif_takes = {"query FILE": REFUSED, "import study FILE": REFUSED}
    yield "most cells, in full", lambda f: cases.default_family(f, MOST_CELLS), past_what_bif_takes
    yield "most cells that a study keeps", lambda f: cases.default_family(f, [50, 50, 50, 79]), IMPORT_AND_OPEN
    yield "too many cells, in full", lambda f: cases.default_family(f, TOO_MANY_CELLS), PAST


def capped(words, folder):
    """What the command did, its CPU seconds and its peak memory in MB."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    environment = {**os.environ, "FRACTILE_HOME": str(folder / "home"), "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        [*FRACTILE, *words],
        cwd=folder,
        env=environment,
        preexec_fn=cap,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as child:
        said = " ".join(child.stderr.read().decode().split())
        _, status, usage = os.wait4(child.pid, 0)
    names_the_limit = "at most" in said or "the most that" in said
    outcome = WORKS if status == 0 else REFUSED if names_the_limit else f"failed: {said[:90] or 'out of time'}"
    return outcome, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def main(chosen):
    print(f"Goal: within {MEMORY_BYTES >> 30} GB and {CPU_SECONDS} s, and a refusal within {REFUSAL_SECONDS} s")
    missed = 0
    for name, make, commands in all_cases():
        if chosen and not any(word in name for word in chosen):
            continue
        with tempfile.TemporaryDirectory() as folder:
            file = str(make(Path(folder)))
            for command, expected in commands.items():
                outcome, seconds, memory = capped([file if w == "FILE" else w for w in command.split()], Path(folder))
                met = outcome == expected and (outcome == WORKS or seconds < REFUSAL_SECONDS)
                missed += not met
                print(f"{name:38}{command:22}{seconds:6.1f} s{memory:6.0f} MB  {outcome}{'' if met else '  MISSED'}")
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) > 0)
