"""Choosing a campaign's judge."""

from stress.campaign.inputs.base import Inputs
from stress.campaign.judges.base import Judge
from stress.campaign.judges.checkers import CheckerMarker, InteractorMarker
from stress.campaign.judges.marker import Marker
from stress.campaign.judges.reference import ReferenceJudge
from stress.campaign.judges.vote import VoteJudge
from stress.problem import Problem
from stress.programs import BuiltPrograms


def choose_judge(problem: Problem, programs: BuiltPrograms, inputs: Inputs) -> Judge:
    rules, solvers = problem.output, programs.solvers
    checker = CheckerMarker(rules, programs.checker) if programs.checker else None
    marker = checker or Marker(rules)
    if programs.interactor:
        marker = InteractorMarker(rules, programs.interactor, checker, inputs.known)
    if programs.reference:
        # A package's reference is one of its accepted solutions, and so no brute force.
        own = problem.solvers if problem.package else ()
        accepted = frozenset(solver.path.resolve() for solver in own if not solver.expect)
        if checker and problem.package:
            checker.doubted = programs.reference.program
        return ReferenceJudge(inputs, marker, solvers, programs.reference, accepted)
    if sum(not solver.expect for solver in solvers) > 1 and not marker.helpers:
        return VoteJudge(inputs, marker, solvers)
    return Judge(inputs, marker, solvers)
