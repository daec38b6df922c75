"""From the words and options of a command, or of an API call, to its problems and solvers.

`words.py` finds the problem that is named, `habits.py` the files that lie beside a solver, of
which `belonging.py` drops another problem's, and `drafting.py` what a statement or the samples say.
Flags outrank them all.
"""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from stress.corpus.migrations import as_formerly_named
from stress.errors import StressError
from stress.inputs import Format
from stress.inputs.blank_lines import with_blank_lines
from stress.online_judges import key_of, online_judge
from stress.options import FLAGS, BuiltinChecker, Options, SearchOptions, is_verbose, search_options
from stress.problem import (
    FILE_NAME,
    Generator,
    Problem,
    Solver,
    read_format,
    read_generator,
    read_samples,
)
from stress.problem.editors import own_tests
from stress.problem.files import builtin_checker
from stress.problem.toml import PLAIN_KEYS, can_name, dump_problem, relative_path
from stress.programs import runnable
from stress.run.places import writable_cache
from stress.target.belonging import belonging
from stress.target.drafting import (
    NEED_NAMES,
    caveats,
    require_interactor,
    settings_of,
    with_guessed_format,
    with_statement,
)
from stress.target.words import EXAMPLE, read_words
from stress.text import Detail


@dataclass(frozen=True)
class Target:
    """One problem of a command, with all that is needed to run it and to report on it."""

    problem: Problem
    word: str | None  # what names the problem in a command; None if it is given by flags
    solvers: tuple[Solver, ...]
    solvers_named: bool  # the user named them, so they are not the problem's own list
    options: Options  # as the user gave them
    search: SearchOptions
    searches: bool  # the command tries new cases, and not only known ones
    taken: Options  # what the files beside the solver add to the options
    is_verbose: bool = True  # or else the screen has only what a contestant needs

    @property
    def case(self) -> Path | None:
        """The one input file to run, if there is one."""
        return Path(case) if (case := self.options.get("case")) else None


def resolve(
    command: str,
    words: Sequence[str],
    options: Options,
    note: Callable[[str], None],
    only_one: bool = False,
) -> list[Target]:
    if "vouch" in options and "case" not in options:
        raise StressError("--vouch needs an input", "Add --case FILE.")
    named, files, taken = read_words(command, words, options, note)
    if only_one and len(named) > 1:
        raise StressError("which problem?", "Name one (see `stress list`), or give --input FORMAT.")
    whole, searches = search_options(command, options), command in ("fuzz", "sweep")
    weights = [len(stated.solvers) or 1 for _, stated in named]  # for their shares of the time
    targets = []
    for (word, stated), weight in zip(named, weights, strict=True):
        search = replace(whole, time=whole.time and whole.time * (weight / sum(weights)))
        if stated.package:
            problem, search = _from_package(command, stated, files, options, search, note)
        else:
            taken = belonging(taken, options, stated, files, note)
            problem = _completed(command, stated, options, taken, files, search.corpus, note)
        for text in problem.input.searched.notes if problem.input.searched else ():
            note(text)
        solvers = tuple(_solver(problem, file, note) for file in dict.fromkeys(files))
        if stated.package:
            from stress.target.package.lineup import lined_up

            problem, solvers = lined_up(problem, stated, solvers, command, "ref" in options)
        else:
            solvers = solvers or runnable(problem, note)
        if not (solvers or problem.package) and command != "gen" and "mutants" not in options:
            remedy = f"Name it after the problem, or list it under [[solvers]] in {FILE_NAME}."
            if word is None:
                remedy = f"Name it before the flags: {EXAMPLE}"
            raise StressError("there is no solver to run", remedy)
        targets.append(
            Target(
                problem,
                word,
                solvers,
                bool(files),
                options,
                search,
                searches,
                taken,
                is_verbose(command, options),
            )
        )
    return targets


def _from_package(
    command: str,
    problem: Problem,
    files: Sequence[str],
    flags: Options,
    search: SearchOptions,
    note: Callable[[str], None],
) -> tuple[Problem, SearchOptions]:
    from stress.target.package import prepared
    from stress.target.package.drafting import with_drafted_format

    assert problem.folder is not None
    if "corpus" not in flags and search.corpus.resolve().is_relative_to(problem.folder.resolve()):
        search = replace(search, corpus=writable_cache() / "corpora")  # a package is never changed
    named = [Path(file) for file in files]
    problem = prepared(problem.with_settings(cflags=_cflags(flags)), command, named, note)
    if "input" in flags:
        problem = problem.with_settings(generators=(), commands=())
    problem = with_inputs(problem, flags)
    needs_format = command in ("sweep", "gen", "report", "slowest") or flags.keys() & NEED_NAMES
    if command in ("fuzz", "tests") and not needs_format and problem.input.format is None:
        problem = with_drafted_format(problem, note) or problem
    elif needs_format and problem.input.format is None and "gen" not in flags:
        if drafted := with_drafted_format(problem, note):
            problem = drafted.with_settings(generators=())  # their cases need not fit it
        elif not problem.input.generators:
            raise StressError(f"`{command}` needs a format", "Add --input FORMAT.")
    problem = _with_options(problem, flags).with_settings(cflags=problem.build.cflags)
    for text in caveats(problem.with_settings(guesses=()), judges=command != "gen"):
        note(text)
    return problem, search


def _cflags(options: Options) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(options.get("cflags", "")))
    except ValueError:
        raise StressError("a quote in --cflags is not closed", "Close it.") from None


def _completed(
    command: str,
    problem: Problem,
    flags: Options,
    taken: Options,
    solvers: Sequence[str],
    corpus: Path,
    note: Callable[[str], None],
) -> Problem:
    """The problem with all that the flags, the folder, its statement and its samples add."""
    options = taken | flags
    problem = with_inputs(problem, options, solvers)
    if "statement" in options:
        # A statement that nobody asked for must not stand in the way of the samples.
        samples_do = "statement" in taken and (command == "replay" or "samples" in flags)
        problem = with_statement(problem, options, note, needs_format=not samples_do).problem
    if command != "gen":
        require_interactor(problem, options)
    if problem.output.interactive:  # the samples of such a statement are dialogues, and no inputs
        problem = problem.with_settings(
            samples=tuple(s for s in problem.input.samples if s.is_file)
        )
    only_samples = not (problem.input.format or problem.input.generators or "gen" in options)
    if only_samples and not problem.input.samples:
        remedy = "Add --statement FILE, --input FORMAT or --gen FILE."
        if problem.output.interactive:
            remedy = "Describe what the interactor hides with --input FORMAT, or give --gen FILE."
        raise StressError("this problem has no format and no sample", remedy)
    if only_samples and (command != "replay" or options.keys() & NEED_NAMES):
        problem = with_guessed_format(problem, note)
    given_format = problem.input.format
    problem = _with_options(_with_blank_lines(problem, note), options)
    _check_samples(problem)
    if problem.output.interactor and problem.output.reference and not problem.output.checker:
        note(
            f"the interactor judges, so the reference {problem.output.reference.name} is not needed"
        )
        problem = problem.with_settings(reference=None)
    if problem.folder is None:
        # A guess changes with each new sample, and `replay` makes none. The corpus must stay.
        known = problem.with_settings(format=given_format, one_answer=False, io=None)
        known = known.with_settings(format=None, guesses=(), widened=()) if only_samples else known
        place = Path(options["samples"]) if only_samples and "samples" in options else None
        if place and own_tests(place, solvers):
            place /= Path(solvers[0]).stem
        former = _name(as_formerly_named(known), corpus, place)
        problem = replace(problem, name=_name(known, corpus, place), former_name=former)
    if "statement" in options and command != "gen":
        note(Detail(settings_of(problem)))
    for text in caveats(problem, judges=command != "gen"):
        note(Detail(text))  # the result has those that matter to it
    return problem


def _with_blank_lines(problem: Problem, note: Callable[[str], None]) -> Problem:
    fmt, samples = problem.input.format, [sample.input for sample in problem.input.samples]
    if fmt is None or (spaced := with_blank_lines(fmt, samples)) is fmt:
        return problem
    note(
        Detail(
            f"the samples have blank lines, so every case gets them too:\n    {spaced.text.strip()}"
        )
    )
    return problem.with_settings(format=spaced)


def _check_samples(problem: Problem) -> None:
    for sample in problem.input.samples:
        if sample.output is None and not problem.output.judged_by:
            where = Path(sample.origin).with_suffix(".out") if sample.is_file else "`output`"
            remedy = f"Put its expected output in {where}."
            raise StressError("this sample has no expected output", remedy, sample.origin)


def with_inputs(problem: Problem, options: Options, solvers: Sequence[str] = ()) -> Problem:
    """The problem with the format and the samples that flags give."""
    if "input" in options:
        problem = problem.with_settings(format=read_format(options["input"]))
    samples = read_samples(Path(options["samples"]), solvers) if "samples" in options else ()
    return problem.with_settings(samples=problem.input.samples + samples)


def _with_options(problem: Problem, options: Options) -> Problem:
    """The problem as the options change it."""
    subtask = None
    for rule in options.get("where", ()):
        subtask = (subtask or _need_format(problem, "--where")).where(rule)
    reference = _reference(problem, options)
    if options.keys() & {"checker", "interactor"}:
        problem = problem.with_settings(checker_style=None)  # that was the style of another program
    keyed: dict[str, Any] = {FLAGS[name].key: value for name, value in options.items()}
    if "float_tol" in options:
        problem = problem.with_settings(float_tols=None)
    problem = problem.with_settings(**{key: keyed[key] for key in keyed.keys() & PLAIN_KEYS})
    if "checker" in options:
        problem = problem.with_settings(
            builtin_checker=builtin_checker(os.fspath(options["checker"]))
        )
        problem = problem.with_settings(checker=None) if problem.output.builtin_checker else problem
    _check_judging(problem, options)
    if "gen" in options:
        lines = cast(list[str], options["gen"])
        problem = problem.with_settings(generators=tuple(map(read_generator, lines)))
    judge = key_of(options.get("judge", "")) or problem.build.judge
    is_settled = problem.output.judged_by or problem.output.exact or problem.output.bytewise
    if online_judge(judge).ignores_case and not is_settled:
        problem = problem.with_settings(ignore_case=True)
    return problem.with_settings(
        judge=judge,
        subtask=subtask,
        reference=reference,
        cflags=(*problem.build.cflags, *_cflags(options)),
        sanitize="sanitize" in options,
        exact_time_limit=options.get("time_limit"),
        exact_memory_limit=options.get("memory_limit"),
    )


def _check_judging(problem: Problem, options: Options) -> None:
    """Refuse settings that would have no effect."""
    if (judge := problem.output.judged_by) and options.keys() & {
        "float_tol",
        "ignore_case",
        "exact",
    }:
        role = "checker" if problem.output.checker else "interactor"
        remedy = f"Drop --float-tol, --ignore-case and --exact, and leave those to the {role}."
        raise StressError(f"the {role} {judge.name} alone decides what is right", remedy)
    if problem.output.interactor and (problem.build.io or problem.output.builtin_checker):
        other = "--io" if problem.build.io else f"the checker {problem.output.builtin_checker}"
        raise StressError(f"an interactor does not go with {other}", "Drop one of the two.")
    name = str(problem.output.checker or "")
    if re.fullmatch(r"[\w-]+", name) and not (os.path.lexists(name) or shutil.which(name)):
        remedy = f"Name a file, or one of: {', '.join(BuiltinChecker)}."
        raise StressError(f"there is no checker {name}", remedy)


def _reference(problem: Problem, options: Options) -> Solver | None:
    reference = problem.output.reference
    if "ref" in options:
        reference = _solver(problem, os.fspath(options["ref"]), lambda text: None)
    if "ref_only" not in options:
        return reference
    if reference is None:
        raise StressError("--ref-only needs a reference", "Add --ref FILE.")
    only = _need_format(problem, "--ref-only").condition(options["ref_only"], "--ref-only")
    return replace(reference, only=only)


def _need_format(problem: Problem, flag: str) -> Format:
    if problem.input.format is None:
        raise StressError(f"{flag} needs the names of a format", "Add --input FORMAT.")
    return problem.input.format


def _name(problem: Problem, corpus: Path, samples: Path | None) -> str:
    """A name for a problem given by flags. The same flags give the same name and corpus."""
    digest = hashlib.sha256(dump_problem(problem, corpus / "any").encode(errors="replace"))
    if samples:  # nothing else tells this problem from another
        digest.update(os.fsencode(relative_path(samples, corpus / "any")))
    programs = (
        [Generator(problem.output.reference.path)]
        if problem.output.reference
        else problem.input.generators
    )
    if not all(can_name(program.path, corpus / "any") for program in programs):
        for program in programs:  # the problem.toml leaves them out
            digest.update(os.fsencode(program.line(str(program.path))))
    stem = "".join(filter(str.isalnum, programs[0].path.stem))[:24] if programs else ""
    return f"{stem or 'input'}-{digest.hexdigest()[:6]}"


def _solver(problem: Problem, word: str, note: Callable[[str], None]) -> Solver:
    """The user's file, or else the problem's own solver of that name, without its declarations."""
    if not os.path.lexists(word):
        for own in (*problem.solvers, problem.output.reference):
            if own is not None and word in (own.name, own.path.stem):
                note(f"there is no {word} in this folder, so it is the problem's own {own.name}")
                return Solver(own.name, own.path)
    return Solver(word, Path(word))
