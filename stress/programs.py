"""A problem's programs, built and given their limits."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from stress.errors import StressError
from stress.generate import Constants, bare_code, constants_in, hints_of
from stress.inputs import Case, Condition
from stress.inputs.text import plain
from stress.online_judges import Allowance, online_judge
from stress.options import STREAM
from stress.problem import SEED, Problem, Solver
from stress.run import (
    LANGUAGES,
    BuildSettings,
    Call,
    Limits,
    Program,
    RunMode,
    build_all,
    check_start,
    missing_tool,
    open_runner,
    rebuild_all,
)
from stress.run.draws import Steering

_SANITIZED_LANGUAGES = ("c", "cpp", "rust")
_INSTRUMENTED_LANGUAGES = ("python", "pypy", "c", "cpp")
_TRIAL = Limits(seconds=0.2, memory_mb=1024, output_mb=1)
_FIRST_OUTPUT = Limits(seconds=2, memory_mb=2048, output_mb=4)


@dataclass(frozen=True)
class BuiltSolver:
    """A solver, ready to run."""

    solver: Solver
    program: Program
    limits: Limits

    @property
    def name(self) -> str:
        return self.solver.name

    @property
    def expect(self) -> frozenset[str]:
        return self.solver.expect

    @property
    def only(self) -> Condition | None:
        return self.solver.only

    def admits(self, case: Case) -> bool:
        """Whether the case meets the solver's `only` rule, if it has one."""
        return self.only is None or self.only.holds(case)

    def takes(self, case: Case) -> bool:
        """Whether it is timed on the case. A declared fault is to show outside that rule."""
        return bool(self.expect) or self.admits(case)


@dataclass(frozen=True)
class BuiltGenerator:
    program: Program
    arguments: tuple[str, ...]

    def arguments_for(self, seed: int) -> tuple[str, ...]:
        return tuple(word.replace(SEED, str(seed)) for word in self.arguments)

    def call(self, steering: Steering) -> Call:
        stdin = steering.encode() if self.program.steered else b""
        return Call(stdin, self.arguments_for(steering.seed))

    def command(self, seed: int) -> str:
        return " ".join([self.program.name, *self.arguments_for(seed)])


@dataclass(frozen=True)
class BuiltPrograms:
    solvers: tuple[BuiltSolver, ...]
    reference: BuiltSolver | None
    checker: Program | None
    validators: tuple[Program, ...]
    explain: Program | None
    generators: tuple[BuiltGenerator, ...]
    interactor: Program | None = None
    commands: tuple[BuiltGenerator, ...] = ()

    @property
    def all(self) -> list[Program]:
        solvers = [solver.program for solver in (*self.solvers, self.reference) if solver]
        generators = dict.fromkeys(
            generator.program for generator in (*self.generators, *self.commands)
        )
        helpers = (self.checker, *self.validators, *generators, self.explain, self.interactor)
        return solvers + [program for program in helpers if program]

    @cached_property
    def constants(self) -> Constants:
        programs = (solver.program for solver in (*self.solvers, self.reference) if solver)
        constants = constants_in((program.source.name, program.text) for program in programs)
        tested = (solver.program for solver in self.solvers)  # a slow reference is no finding
        return constants._replace(
            hints=hints_of((p.source.name, p.text, p.language) for p in tested)
        )


def are_copies(one: BuiltSolver, other: BuiltSolver) -> bool:
    """Whether they differ at most in their comments, blank lines and line ends."""
    first, second = one.program, other.program
    if first.is_command or second.is_command:
        return first.digest == second.digest
    return _code_of(first) == _code_of(second)


def _code_of(program: Program) -> list[object]:
    pairs = zip(program.snapshot.files, program.snapshot.contents(), strict=True)
    return [bare_code(path.name, content) or content for path, content in pairs]


def generator_hash(generators: Sequence[BuiltGenerator]) -> str | None:
    """Of their source files, but not their tool: a committed corpus must count on every machine."""
    digest = hashlib.sha256()
    for generator in generators:
        contents = generator.program.digest, sorted(generator.program.snapshot.contents())
        own = "" if generator.arguments == (SEED,) else repr(generator.arguments)
        digest.update((repr(contents) + own).encode(errors="replace"))
    return digest.hexdigest()[:16] if generators else None


def runnable(problem: Problem, note: Callable[[str], None]) -> tuple[Solver, ...]:
    """A problem's own solvers. Bundled ones are left out where their toolchain is missing."""
    solvers = problem.solvers
    for language in LANGUAGES.values() if problem.bundled_corpus else ():
        own = [solver for solver in solvers if solver.path.suffix in language.suffixes]
        if own and (error := missing_tool(language, build_settings(problem))):
            note(f"skipped {', '.join(s.name for s in own)}: {error.cause}. {error.remedy}")
            solvers = tuple(solver for solver in solvers if solver not in own)
    return solvers


def build_programs(problem: Problem, solvers: Sequence[Solver]) -> BuiltPrograms:
    """Build everything side by side."""
    wanted = [*solvers, problem.output.reference] if problem.output.reference else solvers
    helpers = [problem.output.checker, problem.output.explain, problem.output.interactor]
    helpers += (validator.path for validator in problem.validators)
    helpers += dict.fromkeys(command.path for command in problem.input.commands)
    sources = [(solver.name, solver.path, solver.source) for solver in wanted]
    sources += [(path.name, path, None) for path in helpers if path]
    settings = replace(build_settings(problem), submitted=frozenset(s.name for s in wanted))
    pairs = zip(sources, build_all(sources, settings), strict=True)
    programs = {(name, path): program for (name, path, _), program in pairs}
    judging = problem.output.judge_arguments
    generators = _generators(problem, settings)

    def with_limits(solver: Solver, io: tuple[str, str] | None) -> BuiltSolver:
        program = replace(programs[solver.name, solver.path], io=io)
        program = program.in_dialogue() if problem.output.interactor else program
        return BuiltSolver(solver, program, _limits(problem, program))

    def helper(path: Path, arguments: tuple[str, ...] = ()) -> Program:
        return replace(programs[path.name, path], arguments=arguments)

    io = _files(problem)
    built = [with_limits(solver, io) for solver in solvers]
    if problem.build.sanitize:
        checked = _with_sanitizers([solver.program for solver in built], settings)
        built = [replace(e, program=checked.get(e.program, e.program)) for e in built]
    reference = None
    if trusted := problem.output.reference:
        # A brute force is seldom written for the judge's files: it uses them if it names one.
        text = programs[trusted.name, trusted.path].text
        is_named = io and _names_file(text, io[0] or io[1])
        reference = with_limits(trusted, io if is_named else None)
    for program in (*programs.values(), *(generator.program for generator in generators)):
        check_start(program, _limits(problem, program))
    return BuiltPrograms(
        tuple(built),
        reference,
        helper(problem.output.checker, judging) if problem.output.checker else None,
        tuple(helper(validator.path, validator.arguments) for validator in problem.validators),
        helper(problem.output.explain) if problem.output.explain else None,
        generators,
        helper(problem.output.interactor, judging).in_dialogue()
        if problem.output.interactor
        else None,
        tuple(
            BuiltGenerator(programs[each.path.name, each.path], each.arguments)
            for each in problem.input.commands
        ),
    )


def _files(problem: Problem) -> tuple[str, str] | None:
    """As a program has them, where the name of a standard stream is empty."""
    source, sink = (name * (name != STREAM) for name in problem.build.io or ("", ""))
    return (source, sink) if source or sink else None


def _generators(problem: Problem, settings: BuildSettings) -> tuple[BuiltGenerator, ...]:
    """Built so that their draws can be steered, or failing that as they are."""
    wanted = problem.input.generators
    sources = list(dict.fromkeys((_name_of(g.path), g.path) for g in wanted))
    try:
        built = build_all(sources, replace(settings, steer=True))
    except StressError:
        built = build_all(sources, settings)
    programs = {path: program for (_, path), program in zip(sources, built, strict=True)}
    # It runs in a folder of its own, where a relative path would lead nowhere.
    generators = (
        BuiltGenerator(programs[g.path], tuple(map(_absolute, g.arguments))) for g in wanted
    )
    return tuple(_with_output_file(each, _files(problem)) for each in generators)


def _with_output_file(generator: BuiltGenerator, io: tuple[str, str] | None) -> BuiltGenerator:
    """One that prints nothing may write the solvers' input file instead."""
    program = generator.program
    if not (io and io[0] and _names_file(program.text, io[0])) or _printed(generator, 1).strip():
        return generator
    return replace(generator, program=replace(program, io=("", io[0])))


def first_outputs(problem: Problem, seeds: int) -> list[str]:
    """What its generators print for the first seeds, where they print anything."""
    generators = _generators(problem, build_settings(problem))
    texts = (_printed(each, seed) for each in generators for seed in range(1, seeds + 1))
    return [plain(text.decode(errors="replace")) for text in texts if text.strip()]


def _printed(generator: BuiltGenerator, seed: int) -> bytes:
    with open_runner(generator.program, RunMode.FRESH) as runner:
        (outcome,) = runner.run([generator.call(Steering(seed))], _FIRST_OUTPUT)
    return outcome.stdout if outcome.is_answer else b""


def _name_of(path: Path) -> str:
    return path.name if os.path.lexists(path) else str(path)


def _absolute(word: str) -> str:
    return str(Path(word).absolute()) if "." in word and os.path.isfile(word) else word


def can_be_checked(language: str) -> bool:
    return language in _SANITIZED_LANGUAGES


def checked_build(settings: BuildSettings, program: Program) -> Program | None:
    """A C, C++ or Rust program with the lighter sanitizers, built from its snapshot.

    None for another language, and where the sanitizers cannot be built or cannot start.
    """
    if program.sanitized or not can_be_checked(program.language):
        return program if program.sanitized else None
    try:
        (checked,) = rebuild_all([program], replace(settings, check=True))
        # The sanitizers start before anything else. A host with no run mode then ends at once.
        trial = replace(checked, piped=False, command=checked.host or checked.command)
        with open_runner(trial, RunMode.FRESH) as runner:
            list(runner.run([b""], _TRIAL))
    except StressError:
        return None
    return replace(checked, plain=program, tolerated=frozenset())


def instrumented_build(settings: BuildSettings, program: Program) -> Program | None:
    """A Python, C or C++ program that records its coverage, built from its snapshot.

    None for another language, and where it cannot be built. Its runs must never be judged.
    """
    if program.language not in _INSTRUMENTED_LANGUAGES:
        return None
    try:
        return rebuild_all([program], replace(settings, instrument=True))[0]
    except StressError:
        return None


def rebuild(settings: BuildSettings, programs: Sequence[Program]) -> list[Program]:
    """The same programs, built on this machine from their snapshots."""
    usual = [rebuild_all([p], replace(settings, steer=p.steered))[0] for p in programs]
    pairs = list(zip(programs, usual, strict=True))
    checked = _with_sanitizers([new for old, new in pairs if old.plain], settings)
    return [checked[new] if old.plain else new for old, new in pairs]


def build_settings(problem: Problem) -> BuildSettings:
    rules = problem.build
    return BuildSettings(rules.judge, rules.cflags, recipes=rules.recipes, dialects=rules.dialects)


def _with_sanitizers(
    programs: Sequence[Program], settings: BuildSettings
) -> dict[Program, Program]:
    """The sanitized build of each program that can have one."""
    native = [program for program in programs if program.language in _SANITIZED_LANGUAGES]
    checked = rebuild_all(native, replace(settings, sanitize=True))
    return {old: replace(new, plain=old) for old, new in zip(native, checked, strict=True)}


def _names_file(source: bytes, name: str) -> bool:
    """In full, or as an extension that is joined to a stem, as in `task + ".in"`."""
    ends = [f"{Path(name).suffix}{quote}" for quote in "'\""] if Path(name).suffix else []
    return any(os.fsencode(part) in source for part in (name, *ends))


def _limits(problem: Problem, program: Program) -> Limits:
    """The problem's, plus what the judge grants to the program's language."""
    limits = problem.limits
    extra = online_judge(problem.build.judge).allowances.get(program.language, Allowance())
    seconds, megabytes = limits.time_limit, limits.memory_limit
    if limits.extra_time:
        seconds = seconds * extra.time_factor + extra.seconds
    if limits.extra_memory:
        megabytes = megabytes * extra.memory_factor + extra.memory_mb
    seconds, megabytes = limits.exact_time_limit or seconds, limits.exact_memory_limit or megabytes
    return Limits(seconds, megabytes, limits.output_limit)
