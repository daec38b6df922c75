"""The tests of a package: those in data/, and those that generators.yaml lists."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from stress.errors import StressError
from stress.problem.model import Test, Validator
from stress.problem.packages.folder import Folder, Settings, not_made
from stress.problem.packages.kattis.generators import Listing

_JUDGED = ("sample", "secret")
_OF_VALIDATORS = {
    **dict.fromkeys(("invalid_input", "invalid_inputs", "bad"), False),
    **dict.fromkeys(("invalid_output", "invalid_outputs"), False),
    **dict.fromkeys(("valid_output", "valid_outputs"), True),
}
_FOR_INPUT = {"input_validator_flags", "input_validator_args"}
_FOR_OUTPUT = {"output_validator_flags", "output_validator_args"}
# Those that are read, and those that bear only on scores, which are not worked out.
_KEYS = {
    *_FOR_INPUT,
    *_FOR_OUTPUT,
    *("args", "hint", "description", "full_feedback", "input_visualizer_args"),
    *("output_visualizer_args", "on_reject", "accept_score", "reject_score", "range", "grading"),
    *("grader_flags", "max_score", "score_aggregation", "require_pass", "scoring"),
}
_VERDICT_FLAGS = {"accept_if_any_accepted", "always_accept"}


def unsupported(what: str, place: str) -> StressError:
    remedy = "Only problems that run once on stdin, with or without an interactor, can be opened."
    return StressError(f"{what} are not supported", remedy, place)


class Arguments(NamedTuple):
    """What a group of tests, or one test, passes to the validators."""

    validators: tuple[Validator, ...]
    judge: tuple[str, ...] = ()

    def under(self, settings: Settings) -> "Arguments":
        if settings.values.get("args"):
            raise unsupported("tests that pass arguments to a submission", settings.place)
        validators, judge = self
        for key in settings.values.keys() & _FOR_INPUT:
            validators = tuple(_with_arguments(each, settings, key) for each in validators)
        for key in settings.values.keys() & _FOR_OUTPUT:
            is_named = isinstance(settings.values[key], dict)
            judge = tuple(settings.table(key).words("flags") if is_named else settings.words(key))
        return Arguments(validators, judge)


@dataclass
class Data:
    shared: Arguments  # of a secret test that is in no group
    solution: Path | None  # the submission that answers generated tests
    companions: dict[Path, tuple[Path, ...]]
    gaps: list[str]
    tests: list[Test] = field(default_factory=list)
    validator_tests: list[Test] = field(default_factory=list)


def read_data(
    folder: Folder,
    validators: tuple[Validator, ...],
    flags: Sequence[str],
    constants: Mapping[str, str],
) -> Data:
    """`flags` come before the output validator's other arguments."""
    listing, known = Listing(folder, constants), dict[Path, Arguments]()

    def under(outer: Arguments, name: Path, *files: Path) -> Arguments:
        own = (folder.settings("data" / file, constants) for file in files)
        for settings in (*own, *filter(None, [listing.settings.get(name)])):
            listing.gaps += settings.ignored(_KEYS)
            for flag in _VERDICT_FLAGS.intersection(settings.words("grader_flags")):
                listing.gaps.append(f"the grader flag `{flag}` is not supported, and was ignored")
            outer = outer.under(settings)
        return outer

    def of_group(group: Path) -> Arguments:
        if group not in known:
            outer = of_group(group.parent) if group.name else Arguments(validators)
            known[group] = under(outer, group, group / "testdata.yaml", group / "test_group.yaml")
        return known[group]

    def completed(test: Test) -> Test:
        name = Path(test.name)
        own = under(of_group(name.parent), name, Path(f"{name}.yaml"))
        return replace(test, validators=own.validators, judge_arguments=(*flags, *own.judge))

    shared = of_group(Path("secret"))
    shared = shared._replace(judge=(*flags, *shared.judge))
    data = Data(shared, listing.solution, listing.companions, listing.gaps)
    for path in folder.entries("data"):
        if (folder.root / path).is_dir() and path.name not in (*_JUDGED, *_OF_VALIDATORS):
            data.gaps.append(f"{path}/ was not read: tests belong in data/sample or data/secret")
    for top in _JUDGED:
        tests = map(completed, _merged(folder, listing, top))
        data.tests += (replace(test, is_sample=top == "sample") for test in tests)
    for top, is_valid in _OF_VALIDATORS.items():
        tests = map(completed, _merged(folder, listing, top))
        data.validator_tests += (replace(test, is_valid=is_valid) for test in tests)
    return data


def _merged(folder: Folder, listing: Listing, top: str) -> list[Test]:
    """The files count first. Tools number tests differently, so a full folder is taken as it is."""
    found = list(_files(folder, Path("data", top), listing.gaps))
    listed = listing.tests.get(top, [])
    unmade = listing.unmade.get(top, {})
    if len(found) >= len(listed) + len(unmade):
        return found
    by_name = {test.name: test for test in (*listed, *found)}
    listing.gaps += not_made({name: why for name, why in unmade.items() if name not in by_name})
    return sorted(by_name.values(), key=lambda test: Path(test.name))


def _files(folder: Folder, group: Path, gaps: list[str]) -> Iterator[Test]:
    for path in folder.entries(str(group)):
        if path.suffix == ".files":
            raise unsupported("tests with files of their own", str(folder.root / path))
        if (whole := folder.root / path).is_dir() and not whole.is_symlink():
            yield from _files(folder, path, gaps)
        elif path.suffix == ".ans" and not os.path.lexists(whole.with_suffix(".in")):
            gaps.append(f"{path} was not used: it has no .in")
        elif path.suffix == ".in":
            answer, output = (folder.file(path.with_suffix(end)) for end in (".ans", ".out"))
            name = str(Path(*path.parts[1:]).with_suffix(""))
            yield Test(name, folder.inside(path), answer, output=output)


def _with_arguments(validator: Validator, settings: Settings, key: str) -> Validator:
    """The arguments are for all the validators, or are listed by their names."""
    if validator.path.suffix == ".ctd":  # a grammar takes none
        return validator
    if not isinstance(settings.values[key], dict):
        return replace(validator, arguments=tuple(settings.words(key)))
    table, names = settings.table(key), (validator.path.name, validator.path.stem)
    own = table.words("flags") if table.values.get("name") in names else []
    return replace(validator, arguments=(*own, *next(filter(None, map(table.words, names)), ())))
