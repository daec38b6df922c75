"""stress gen"""

import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

from stress import campaign
from stress.cli import flags
from stress.cli.console import Console
from stress.cli.groups import grouped
from stress.cli.target import one_problem, resolve
from stress.errors import StressError
from stress.inputs import Case
from stress.report.documents import document
from stress.text import counted


@grouped
def command(
    inputs: flags.InputFlags,
    word: flags.ProblemWord = None,
    cases: Annotated[int, flags.option("--cases", "N", "How many. Default: 10.", min=1)] = 10,
    out: Annotated[
        Path | None, flags.option("--out", "DIR", "Write NAME.in and NAME.out files there.")
    ] = None,
    cflags: flags.Cflags = None,
    seed: flags.Seed = None,
    json: flags.Json = False,
) -> None:
    """Print valid inputs, or write them with their answers."""
    console, began = Console(), time.monotonic()
    judging = flags.JudgeFlags(cflags=cflags)
    target = one_problem(resolve([word] if word else [], inputs, judging, console.note))
    settings = campaign.SearchOptions(seed=flags.chosen_seed(seed), cases=cases, jobs=1)
    if seed is None and not json:
        console.note(f"seed {settings.seed}")
    with closing(campaign.export(target.problem, settings, console, out is not None)) as exported:
        if out is None and not json:
            for number, (case, _) in enumerate(exported):
                console.say("\n" * (number > 0) + case.text.decode().removesuffix("\n"))
                if console.unread:
                    break
            return
        if out is None:
            key, values = "inputs", [case.text.decode() for case, _ in exported]
        else:
            key, values = "files", _write(console, exported, out, settings.seed, len(str(cases)))
    if json:
        name, seconds = target.problem.name, time.monotonic() - began
        console.say(document(name, settings.seed, len(values), seconds, **{key: values}))
    else:
        console.say(f"wrote {counted(len(values), 'case')} to {out}")


def _write(
    console: Console, cases: Iterable[tuple[Case, bytes | None]], out: Path, seed: int, digits: int
) -> list[str]:
    paths, unanswered = [], 0
    for number, (case, expected) in enumerate(cases, 1):
        path = out / f"{seed}-{number:0{digits}}.in"
        _create(path, case.text)
        if expected is None:
            unanswered += 1
        else:
            _create(path.with_suffix(".out"), expected)
        paths.append(str(path))
    if unanswered:
        console.note(f"no reference could answer {counted(unanswered, 'case')}: those have no .out")
    return paths


def _create(path: Path, data: bytes) -> None:
    remedy = "Give --out another folder."
    try:
        if path.exists() and path.read_bytes() != data:
            raise StressError(f"{path} is there already, and holds something else", remedy)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise StressError(f"cannot write {path}: {error.strerror}", remedy) from None
