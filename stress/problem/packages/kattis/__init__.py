"""The Kattis problem package format, in its legacy version and the current ones."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from stress.errors import StressError
from stress.inputs import read_text
from stress.options import CheckerStyle
from stress.problem.model import (
    BuildRules,
    InputRules,
    Layout,
    LimitRules,
    OutputRules,
    Package,
    Problem,
    TimeRule,
    Validator,
)
from stress.problem.packages.folder import Folder, Settings, with_constants
from stress.problem.packages.kattis.comparing import judged_with, most_lenient
from stress.problem.packages.kattis.data import read_data, unsupported
from stress.problem.packages.kattis.languages import is_program
from stress.problem.packages.kattis.submissions import read_submissions
from stress.text import listed

_MEMORY_MB = 2048
_VALID = 42
_UNSUPPORTED_TYPES = ("multi-pass", "submit-answer")
# Those that are read, and those that have no bearing on a verdict.
_KEYS = {
    *("problem_format_version", "type", "name", "limits", "languages", "constants", "validation"),
    *("validator_flags", "allow_file_writing", "uuid", "version", "credits", "author", "source"),
    *("source_url", "license", "rights_owner", "embargo_until", "keywords", "grading", "scoring"),
    *("verified", "short-name", "color"),
}
_LIMIT_KEYS = {
    *("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "memory", "output"),
    *("code", "time_safety_margin", "compilation_time", "compilation_memory", "validation_time"),
    *("validation_memory", "validation_output", "generator_time", "visualizer_time"),
}
_UNREAD_FOLDERS = {"static_validator": "static validators", "graders": "custom graders"}


def load(root: Path) -> Problem:
    folder = Folder(root)
    settings = folder.settings("problem.yaml")
    limits, constants = settings.table("limits"), _constants(settings.table("constants"))
    is_legacy = "legacy" in str(settings.values.get("problem_format_version", "legacy"))
    kinds = [*settings.words("type"), *settings.words("validation")]
    for kind in set(kinds).intersection(_UNSUPPORTED_TYPES):
        raise unsupported(f"{kind} problems", settings.place)
    judge = _output_validator(folder, is_legacy and "custom" not in kinds)
    if judge is None and {"interactive", "custom"}.intersection(kinds):
        raise StressError("this package lacks its output validator", "Add one.", str(root))
    validators = tuple(map(Validator, _programs(folder, "input", "input_format")))
    data = read_data(folder, validators, settings.words("validator_flags"), constants)
    submissions = read_submissions(folder, settings, [t.name for t in data.tests], is_legacy)
    # The last group is usually the one with the fewest restrictions, so new cases count as its.
    last = next((test for test in reversed(data.tests) if not test.is_sample), None)
    every = [test.judge_arguments or () for test in data.tests] or [data.shared.judge]
    flags = (last.judge_arguments or ()) if last else data.shared.judge
    rules = OutputRules(
        reference=submissions.model(data.solution),
        checker=None if "interactive" in kinds else judge,
        interactor=judge if "interactive" in kinds else None,
        checker_style=CheckerStyle.KATTIS,
        loose_answers=True,
    )
    seconds, gaps = _time_limit(folder, limits), list(_ignored(folder, settings))
    if judge is None and _programs(folder, "output"):
        gaps.append("output_validators/ was not used: problem.yaml lacks `validation: custom`")
    unanswered = [test.name for test in data.tests if not test.answer]
    if unanswered and not (rules.interactor or folder.file("generators/generators.yaml")):
        gaps.append(f"there is no .ans for {listed(unanswered[:3])}: the reference answered")
    return Problem(
        name=root.resolve().name,
        input=InputRules(valid_statuses=(_VALID,)),
        output=judged_with(rules, flags if judge else most_lenient([flags, *every])),
        limits=LimitRules(
            time_limit=seconds or LimitRules.time_limit,
            memory_limit=limits.number("memory") or _MEMORY_MB,
            output_limit=limits.number("output") or LimitRules.output_limit,
        ),
        build=BuildRules(judge="kattis", dialects=tuple(submissions.dialects.items())),
        title=_title(settings),
        solvers=tuple(submissions.solvers),
        folder=root,
        package=Package(
            Layout.KATTIS_LEGACY if is_legacy else Layout.KATTIS,
            tuple(data.tests),
            (last.validators or ()) if last else data.shared.validators,
            statement=_statement(folder, constants),
            time_rule=None if seconds else _time_rule(limits, is_legacy),
            new_tests=str(Path("data", last.name).parent) if last else "data/secret",
            validator_tests=tuple(data.validator_tests),
            answer_validators=tuple(_programs(folder, "answer")),
            companions=data.companions | submissions.companions,
            constants=constants,
            gaps=tuple(dict.fromkeys([*gaps, *data.gaps, *submissions.gaps])),
        ),
    )


def _constants(table: Settings) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, value in table.values.items():
        variants = value if isinstance(value, dict) else {"value": value}
        constants |= {f"{name}.{variant}": str(text) for variant, text in variants.items()}
        constants[str(name)] = str(variants.get("value"))
    return constants


def _ignored(folder: Folder, settings: Settings) -> Iterator[str]:
    yield from settings.ignored(_KEYS)
    yield from settings.table("limits").ignored(_LIMIT_KEYS)
    for name, what in _UNREAD_FOLDERS.items():
        if folder.entries(name):
            yield f"{name}/ was not run: {what} are not supported"
    for key in _domjudge(folder).keys() & {"special_compare", "special_run"}:
        yield f"`{key}` in domjudge-problem.ini is not supported, and was ignored"


def _programs(folder: Folder, *kinds: str) -> list[Path]:
    paths = folder.entries(*(f"{kind}_validators" for kind in kinds))
    return [folder.inside(path) for path in paths if is_program(folder.root / path)]


def _output_validator(folder: Folder, is_default: bool) -> Path | None:
    if is_default:
        return None
    if own := folder.entries("output_validator"):
        is_nested = len(own) == 1 and os.path.isdir(folder.root / own[0])
        return folder.inside(own[0] if is_nested else "output_validator")
    programs = _programs(folder, "output")
    if programs[1:]:
        place = str(folder.root / "output_validators")
        raise StressError("several output validators are not supported", "Merge them.", place)
    return next(iter(programs), None)


def _title(settings: Settings) -> str:
    name = settings.values.get("name")
    name = name.get("en", next(iter(name.values()), "")) if isinstance(name, dict) else name
    return name if isinstance(name, str) else ""


def _statement(folder: Folder, constants: Mapping[str, str]) -> str:
    """In English if it can be. In any language it has the numbers of the bounds."""
    files = folder.entries("statement", "problem_statement")
    own = [f for f in files if re.fullmatch(r"problem(\.[\w-]+)?\.(md|tex)", f.name)]
    text = folder.statement(*sorted(own, key=lambda f: Path(f.stem).suffix not in (".en", "")))
    return with_constants(re.sub(r"\\constant\{([\w.]+)\}", r"{{\1}}", text), constants)


def _domjudge(folder: Folder) -> dict[str, str]:
    file = folder.file("domjudge-problem.ini")
    lines = r"""(?m)^\s*(\w+)\s*=\s*["']?([^"'\r\n]+)"""
    return dict(re.findall(lines, read_text(file))) if file else {}


def _time_limit(folder: Folder, limits: Settings) -> float | None:
    """The format's own, or else one of DOMjudge's."""
    if seconds := limits.number("time_limit"):
        return seconds
    file = folder.file(".timelimit")
    text = (read_text(file).strip() if file else "") or _domjudge(folder).get("timelimit")
    place = str(file or folder.root / "domjudge-problem.ini")
    try:
        return Settings({"timelimit": float(text)}, place).number("timelimit") if text else None
    except ValueError:
        raise StressError("the time limit must be a number", "Correct it.", place) from None


def _time_rule(limits: Settings, is_legacy: bool) -> TimeRule:
    factor = limits.table("time_multipliers").number("ac_to_time_limit")
    factor = factor or limits.number("time_multiplier") or (5 if is_legacy else 2)
    return TimeRule(factor, limits.number("time_resolution") or 1)
