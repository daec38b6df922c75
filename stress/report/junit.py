"""Campaigns as JUnit XML: a suite for each problem, and a test for each solver."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from stress.campaign import SolverSummary
from stress.report.account import Account
from stress.report.finding import finding_lines, headline
from stress.report.result import result_lines
from stress.text import printable


def campaigns_suite(accounts: Sequence[Account]) -> str:
    root = Element("testsuites", name="stress")
    root.extend(map(_suite, accounts))
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(account: Account) -> Element:
    result = account.result
    suite = Element("testsuite", name=printable(result.problem), time=f"{result.seconds:.3f}")
    suite.extend(_test(account, solver) for solver in result.solvers)
    SubElement(suite, "system-out").text = printable("\n".join(result_lines(account)))
    _count(suite)
    return suite


def _test(account: Account, solver: SolverSummary) -> Element:
    result = account.result
    test = Element("testcase", classname=printable(result.problem), name=printable(solver.name))
    findings = [f for f in result.findings if solver.name in f.accused and not f.as_declared]
    usage = result.tally.usage.get(solver.name)
    if findings:
        failure = SubElement(
            test, "failure", type=findings[0].verdict, message=headline(findings[0])
        )
        shown = (
            finding_lines(f, account.problem, account.replay(f), account.searched) for f in findings
        )
        failure.text = printable("\n".join(line for lines in shown for line in lines))
    elif result.interrupted:
        SubElement(test, "skipped", message="interrupted")
    elif solver in result.missed:
        SubElement(test, "failure", type="missed", message="its declared fault was not caught")
    elif not solver.expect and not (usage and usage.cases):
        SubElement(test, "skipped", message="it ran on no case")
    return test


def _count(parent: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        parent.set(attribute, str(len(parent.findall(f".//{tag}"))))
