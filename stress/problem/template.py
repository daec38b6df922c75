"""Writing the commented problem.toml that a new problem starts from."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import starmap
from pathlib import Path

from stress.errors import StressError
from stress.inputs import Format
from stress.online_judges import ONLINE_JUDGES
from stress.problem.model import Problem
from stress.problem.reading import reading_code
from stress.problem.toml import relative_path, sample_values

_EXAMPLE_SAMPLE = '# [[samples]]\n# input = """\n# 3\n# 1 2 3\n# """\n# output = "6"'
_ALLOWANCES = ("extra_time", "extra_memory")
_CAVEATS = {
    "unread": "Sentences that `input` does not enforce. Delete each once you have dealt with it.",
    "guesses": "What `input` assumes. Delete each once you have checked it.",
    "widened": "Beyond the samples, these fields go only as far as the reference answers.",
    "many_answers": "So outputs that differ cannot be judged, until `checker` names a program.",
    "refusals": "Even so, a right output has these lines just where the reference has them.",
    "optimum_first": "Even so, a right output has the same first token as the reference's.",
    "one_answer": "Each test has one right answer, whatever the other tests are.",
}


def write_new(texts: Mapping[Path, str]) -> None:
    """All of them or none, and never in place of a file that is there."""
    for path in filter(os.path.lexists, texts):
        raise StressError(f"{path} is there already", "Edit it, or name another folder.")
    drafts = {path: path.with_name(f".{os.urandom(4).hex()}.draft") for path in texts}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(texts[path].encode(errors="replace"))
        for path, draft in drafts.items():
            draft.rename(path)
    except BaseException as error:
        for each in (*drafts.values(), *drafts):
            with suppress(OSError):
                each.unlink()
        if isinstance(error, OSError):
            remedy = "Free some space, or name another folder."
            raise StressError(f"cannot write {path}: {error.strerror}", remedy) from None
        raise


def starter_text(role: str, fmt: Format | None) -> str:
    """A brute force, a checker or an interactor in which only the problem's own rule is missing."""
    folder = Path(__file__).parent / "starters"
    own = (folder / f"{role}.py.txt").read_text("utf-8")
    code = reading_code(fmt) if fmt else ["# Read the input, as in: n = int(input())"]
    own = re.sub(r"( *)READING\n", lambda at: "".join(f"{at[1]}{line}\n" for line in code), own)
    return own.replace("READER\n", (folder / "reader.py.txt").read_text("utf-8"))


def template_text(folder: Path, problem: Problem, format_text: str | None) -> str:
    """Every key that the problem leaves unset is shown as a comment."""
    reference, checker, interactor = (
        path and relative_path(path, folder)
        for path in (
            problem.output.reference and problem.output.reference.path,
            problem.output.checker,
            problem.output.interactor,
        )
    )
    caveats = [
        f"\n# {remark}\n{_setting(key, problem.setting(key))}\n"
        for key, remark in _CAVEATS.items()
        if problem.setting(key)
    ]
    caveats += (f"\n{key} = false\n" for key in _ALLOWANCES if not problem.setting(key))
    if problem.output.interactive:
        caveats.append("\ninteractive = true\n")
    if format_text is None and not problem.input.samples:
        caveats.append("\nsamples = []\n")
    tables = (starmap(_setting, sample_values(sample).items()) for sample in problem.input.samples)
    samples = dict.fromkeys("\n".join(["[[samples]]", *table]) for table in tables)
    text = (Path(__file__).parent / "template.toml").read_text("utf-8")
    return text.format(
        title=_setting("title", problem.title or folder.resolve().name),
        input=_setting("input", format_text, '"n:1..2e5; a[n]:-1e9..1e9"'),
        caveats="".join(caveats),
        time_limit=problem.limits.time_limit,
        memory_limit=problem.limits.memory_limit,
        judge=_setting("judge", problem.build.judge, f'"{next(iter(ONLINE_JUDGES))}"'),
        io=_setting("io", problem.build.io, '["input.txt", "output.txt"]'),
        reference=_setting("reference", reference, '"brute.py"'),
        checker=_setting("checker", checker, '"checker.py"'),
        interactor=_setting("interactor", interactor, '"interactor.py"'),
        float_tol=_setting("float_tol", problem.output.float_tol, "1e-6"),
        ignore_case=_setting("ignore_case", problem.output.ignore_case or None, "true"),
        samples="\n\n".join(samples) or _EXAMPLE_SAMPLE,
    )


def _setting(key: str, value: object, example: str = "") -> str:
    import tomli_w

    if value is None:
        return f"# {key} = {example}"
    return tomli_w.dumps({key: value}, multiline_strings=True).rstrip()
