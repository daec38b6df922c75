"""Choosing a campaign's kind of inputs, and gathering the cases that it knows beforehand."""

from collections.abc import Iterable
from dataclasses import replace

from stress.campaign.inputs.base import Inputs
from stress.campaign.inputs.drafts import DraftInputs
from stress.campaign.inputs.formats import FormatInputs
from stress.campaign.inputs.generators import GeneratorInputs
from stress.campaign.inputs.known import SAMPLE, SAVED, KnownCase, KnownCases, known_test
from stress.campaign.inputs.packages import PackageInputs
from stress.campaign.inputs.validators import CONTRACT, Validators
from stress.campaign.workers.runners import Runners
from stress.corpus import Entry, Record
from stress.errors import StressError
from stress.inputs import LARGE_TOKENS, Case
from stress.inputs.blank_lines import blank_lines
from stress.problem import Problem
from stress.programs import BuiltPrograms


def choose_inputs(
    problem: Problem, programs: BuiltPrograms, seed: int, known: KnownCases
) -> Inputs:
    rules, is_package = problem.input, problem.package is not None
    kind: type[Inputs] = Inputs
    if is_package and (rules.format is None or (rules.guesses and not rules.subtask)):
        kind = PackageInputs
    elif programs.generators:
        kind = GeneratorInputs
    elif rules.format:
        kind = DraftInputs if rules.is_doubtful else FormatInputs
    validators = Validators(programs.validators, is_package, rules.valid_statuses)
    return kind(
        rules, known, validators, programs.generators, seed, programs.constants, programs.commands
    )


def gather(
    runners: Runners, inputs: Inputs, entries: Iterable[Entry], programs: BuiltPrograms
) -> tuple[list[KnownCase], list[StressError]]:
    """The samples, tests and entries that are inputs of today's problem, from the smallest.

    Also why each of the others is not.
    """
    tests, refused = [], []
    for test in map(known_test, inputs.rules.tests):
        if case := inputs.admit_test(test):
            tests.append(replace(test, case=case.compact()))
    saved = []
    for entry in entries:
        try:
            saved.append(_saved(inputs, entry, programs))
        except StressError as error:
            refused.append(error)
    known = _samples(inputs)
    for case, valid in zip(known, inputs.validators.check(runners, list(known)), strict=True):
        if not (valid or inputs.validators.check(runners.fresh, [case])[0]):
            raise StressError("the validator rejects this sample", CONTRACT, known[case].origin)
    # Validating a long test may take seconds, so among many that waits until a solver fails on it.
    short = [test for test in tests if len(test.case.text) <= LARGE_TOKENS]
    asked = (short if inputs.rules.shares_tests else tests) + saved
    objections = dict(zip(map(id, asked), inputs.objections(runners, asked), strict=True))
    for item in tests + saved:
        if (objection := objections.get(id(item))) is not None:
            refused.append(StressError(objection, "Give another case.", item.origin))
        elif item.case not in known:
            known[item.case] = item
        elif item.entry:
            known[item.case] = _merged(known[item.case], item)
    return sorted(known.values(), key=_size), refused


def _size(known: KnownCase) -> tuple[int, int, bytes]:
    """Like a case's rank, but ties are broken without reading the values again."""
    return known.case.tokens, known.case.weight, known.case.text


def _samples(inputs: Inputs) -> dict[Case, KnownCase]:
    samples: dict[Case, KnownCase] = {}
    for sample in inputs.rules.samples:
        try:
            case = inputs.admit(sample.input, sample.origin)
        except StressError as error:
            cause = f"this sample does not fit the format: {error.cause}"
            remedy = "A sample is valid by definition, so mend the format, or else the sample."
            raise StressError(cause, remedy, error.place, error.detail) from None
        if case is not None:
            output = None if sample.output is None else sample.output.rstrip().encode() + b"\n"
            known = KnownCase(case, output, SAMPLE, sample.origin)
            if blank_lines(sample.input) != blank_lines(case.text.decode()):
                known = replace(known, as_given=Case.raw(sample.input.encode()))
            samples.setdefault(case, known)
    return samples


def _saved(inputs: Inputs, entry: Entry, programs: BuiltPrograms) -> KnownCase:
    """An output that a reference once gave is never taken from the corpus. Today's reference is
    asked again, so the answer follows every change to it, and exists only where it is trusted.

    Texts that a campaign will not read are dropped, as they may be megabytes each. An input as
    first found is read only to vet a case of an unknown generator, and to save the record of a
    flaky or declared failure again.
    """
    place = str(entry.path)
    if (case := inputs.admit(entry.input, place)) is None:
        raise StressError("this case breaks a --where rule", "Drop that rule.", place)
    vetted = bool(inputs.generators) and entry.generator is None

    def brief(record: Record) -> Record:
        declared = any(record.verdict in solver.expect for solver in programs.solvers)
        return record if vetted or declared or record.flaky else replace(record, first_input="")

    kept = replace(entry, input="", records=tuple(map(brief, entry.records)))
    same = programs.reference is not None and entry.reference == programs.reference.program.digest
    is_own = not (entry.records or entry.is_question)
    return KnownCase(case.compact(), entry.given, SAVED, place, kept, same, is_own)


def _merged(first: KnownCase, second: KnownCase) -> KnownCase:
    """One input that is there twice. Keep every record, and the output that is the most trusted."""
    assert second.entry is not None
    users_own = first.source == SAVED and not second.entry.records
    if second.expected is not None and (first.expected is None or users_own):
        first = replace(first, expected=second.expected, origin=second.origin)
    first = replace(first, is_own=first.is_own or second.is_own)
    if first.entry is None:
        return replace(first, entry=second.entry)
    entry = replace(first.entry, records=first.entry.records + second.entry.records)
    return replace(first, entry=entry)
