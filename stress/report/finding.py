"""A finding or an open question, as a person reads it."""

import re

from stress import text
from stress.campaign import Cause, Counterexample, Doubt, FailingPart
from stress.judge import DEADLOCK, TokenComparison, Verdict, first_difference, spacing_difference
from stress.judge.transcript import transcript_lines
from stress.options import flag_name
from stress.report.command import replay_command, settle_command, settling_flag, typable
from stress.report.questions import condition_of, doubt_rows, reason_for, remedy_for
from stress.report.rows import Row, aligned
from stress.report.why import why_rows
from stress.target import Target
from stress.text import Paint, unpainted

_TRACEBACK = re.compile(r"(?m)^Traceback .*\n(?: .*\n)*|^\s+at .*\n?")
_MARK = "◀"
_STDERR_LINES = 6
_LONG_WORD = 40  # characters
_MOST_PLACES = 3

_WORDS = {
    Verdict.WA: "wrong answer",
    Verdict.RE: "runtime error",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
}


def headline(finding: Counterexample) -> str:
    if finding.disputed:
        return f"{text.printable(text.listed(list(finding.answers)))} disagree"
    if finding.leak:
        return f"{_WORDS[finding.verdict]} (one test affects another)"
    if finding.dialogue and finding.dialogue.deadlock:
        return f"{_WORDS[finding.verdict]} ({DEADLOCK.kind})"
    if finding.doubt is Doubt.BEHAVIOUR and finding.crash:
        return f"undefined behaviour ({text.printable(finding.crash.kind)})"
    limits = finding.limits
    detail = {
        Verdict.RE: finding.crash and finding.crash.kind,
        Verdict.TLE: f"{limits.seconds:g} s",
        Verdict.MLE: f"{limits.memory_mb:g} MB",
        Verdict.OLE: f"{limits.output_mb:g} MB",
    }.get(finding.verdict)
    return _WORDS[finding.verdict] + (f" ({text.printable(detail)})" if detail else "")


def finding_lines(target: Target, finding: Counterexample, paint: Paint = unpainted) -> list[str]:
    why = aligned(paint, why_rows(finding))
    return [*opening_lines(target, finding, paint), *why, *closing_lines(target, finding, paint)]


def opening_lines(target: Target, finding: Counterexample, paint: Paint) -> list[str]:
    """All that is known as soon as it is found."""
    if _is_brief(target, finding):
        case = text.one_line_excerpt(finding.input)
        declared = next((s.expect for s in target.solvers if s.name == finding.solver), ())
        how = "as declared" if finding.verdict in declared else "so it is caught"
        return [f"{paint('✓', 'green')} {finding.solver}: {headline(finding)} on {case}, {how}"]
    title = f"{'' if finding.disputed else f'{finding.solver}: '}{headline(finding)}"
    if finding.questions:
        title += ", a fault" if finding.doubt is Doubt.BEHAVIOUR else ","
        title = paint(f"? {title} if {condition_of(finding)}", "yellow", bold=True)
    elif finding.as_declared:
        title = f"{paint('✓', 'green')} {title}, as declared"
    else:
        title = paint(f"✗ {title}", "red", bold=True)
    when = f", found at case {finding.found_after:,} ({finding.source})"
    tokens = TokenComparison.of(target.problem.output)
    return [
        title + when * (target.searches and target.is_verbose),
        "",
        *aligned(paint, _values(finding, tokens) + _details(finding) + _origin(target, finding)),
    ]


def closing_lines(target: Target, finding: Counterexample, paint: Paint) -> list[str]:
    """What to do next."""
    if _is_brief(target, finding):
        return []
    return ["", *aligned(paint, _questions(target, finding) or _ending(target, finding)), ""]


def _is_brief(target: Target, finding: Counterexample) -> bool:
    return finding.as_declared and not target.search.explain


def _ending(target: Target, finding: Counterexample) -> list[Row]:
    saved: list[Row] = [("saved", [str(finding.file)], "")] if finding.file else []
    return [*saved, ("replay", [typable(replay_command(target, finding))], "")]


def _questions(target: Target, finding: Counterexample) -> list[Row]:
    problem, questions, flag = target.problem, finding.questions, settling_flag(finding)
    if not questions:
        return []
    lasting = flag and f"and add {flag_name(flag)} to later commands"
    remedies = dict.fromkeys(remedy_for(problem, question) for question in questions)
    return [
        *(("check", [text.printable(reason_for(problem, each))], "") for each in questions),
        ("if so", [typable(settle_command(target, finding))], lasting),
        ("if not", list(remedies), ""),
    ]


def _origin(target: Target, finding: Counterexample) -> list[Row]:
    """Which sample the input is, or what the format does not know of it."""
    rules, tokens = target.problem.input, finding.input.split()
    for question in (each for each in finding.questions if each.cause is Cause.DRAFT):
        rows = doubt_rows(target.problem)
        if question.detail:
            rows.append(("unusual", [f"it breaks what every sample keeps: {question.detail}"], ""))
        return rows
    sample = next((s for s in rules.samples if s.input.split() == tokens), None)
    return [("sample", [sample.origin], "")] if sample and sample.is_file else []


def _values(finding: Counterexample, tokens: TokenComparison) -> list[Row]:
    remark = "smallest possible" if finding.proven_smallest else ""
    if not text.is_short(finding.input):
        words = finding.input.split()
        longest = max(map(len, words), default=0)
        remark = f"{text.counted(len(words), 'token')} in all"
        if longest > max(len(words), _LONG_WORD):
            remark = f"with a string of {longest:,} characters"
    rows: list[Row] = [("input", text.head(finding.input), remark)]
    if part := finding.part:
        rows = [
            ("input", text.with_part(finding.input, part.lines, f"{_MARK} {_name(part)}"), remark)
        ]
    rows += [("shape", [text.printable(line) for line in finding.shape], "")] * bool(finding.shape)
    if finding.dialogue:
        return [*rows, ("dialogue", transcript_lines(finding.dialogue.transcript), "")]
    if finding.answers:
        return rows + _answers(finding, tokens)
    if leak := finding.leak:
        return [
            *rows,
            ("got", text.head(finding.actual), ""),
            (f"test {leak.test}", text.head(leak.input), "as an input of its own"),
            ("got", text.head(leak.alone), ""),
        ]
    expected, actual = finding.expected, finding.actual
    explanation = " ".join(text.tail(finding.explanation, 1))
    wrong = finding.verdict is Verdict.WA
    if wrong and expected and tokens.exact and (spacing := _spacing(tokens, actual, expected)):
        return rows + spacing
    if wrong and expected is not None and not (text.is_short(expected) and text.is_short(actual)):
        token = first_difference(tokens, actual.encode(), expected.encode())
        wanted, got = text.locate(expected, token), text.locate(actual, token)
        remark = f"first difference: line {wanted.line + 1:,}, token {wanted.place + 1:,}"
        remark += f", in {_name(part)}" if part else ""
        remark += "" if got.token else ", where the output has ended"
        return [
            *rows,
            ("expected", text.around(expected, wanted, got.token), explanation),
            ("got", text.around(actual, got, wanted.token), remark),
        ]
    if wrong and expected and len(got_lines := text.head(actual)) > 1:
        token = first_difference(tokens, actual.encode(), expected.encode())
        line = text.locate(actual, token).line
        got_lines[line] += f"   {_MARK} differs{f': {_name(part)}' if part else ''}"
        return [*rows, ("expected", text.head(expected), explanation), ("got", got_lines, "")]
    if expected is not None:
        rows.append(("expected", text.head(expected) or ["(nothing)"], explanation))
    if wrong or (actual.strip() and finding.doubt is not Doubt.BEHAVIOUR):
        rows.append(("got", text.head(actual) or ["(nothing)"], ""))
    return rows


def _name(part: FailingPart) -> str:
    return f"{'test' if part.is_test else 'query'} {part.number:,} of {part.among:,}"


def _spacing(tokens: TokenComparison, actual: str, expected: str) -> list[Row]:
    """Both outputs with their spaces made visible, if nothing else tells them apart."""
    if not tokens.only_spacing_differs(actual.encode(), expected.encode()):
        return []
    line = spacing_difference(actual.encode(), expected.encode()) or 0
    # With its spaces spelt out, each line is one token.
    wanted, got = text.visible_spaces(expected), text.visible_spaces(actual)
    theirs, ours = text.locate(wanted, line), text.locate(got, line)
    return [
        ("expected", text.around(wanted, theirs, ours.token), "· is a space"),
        ("got", text.around(got, ours, theirs.token), f"first difference: line {line + 1:,}"),
    ]


def _answers(finding: Counterexample, tokens: TokenComparison) -> list[Row]:
    """Each solver's output. Long ones are cut to where two of them first differ."""
    own, outputs = finding.actual, finding.answers.values()
    other = next((o for o in outputs if not tokens.matches(own.encode(), o.encode())), own)
    token = first_difference(tokens, own.encode(), other.encode())
    short = all(map(text.is_short, outputs))
    return [
        (
            "answer",
            (text.head(output) if short else text.around(output, text.locate(output, token), ""))
            or ["(nothing)"],
            f"from {text.printable(name)}",
        )
        for name, output in finding.answers.items()
    ]


def _details(finding: Counterexample) -> list[Row]:
    rows: list[Row] = []
    notes = list(finding.notes)
    if finding.original is not None:
        rows.append(("original", text.head(finding.original), ""))
    if crash := finding.crash:
        if crash.line is not None:
            where = f"{finding.solver}:{crash.line}"
            rows.append(("at", [f"{where}   {''.join(text.tail(crash.code, 1)).strip()}"], ""))
        notes += [crash.hint] if crash.hint else []
    # The row above says what a traceback would.
    said = _TRACEBACK.sub("", finding.stderr) if crash and crash.line else finding.stderr
    if stderr := text.tail(said, _STDERR_LINES):
        rows.append(("stderr", stderr, ""))
    for line, warning in finding.warnings[:_MOST_PLACES]:
        rows.append(("warning", [text.printable(f"{finding.solver}:{line}   {warning}")], ""))
    if finding.flaky:
        runs = f"{finding.failed_runs} of {finding.total_runs}"
        label, cause = "flaky", "it"
        if finding.random_interactor:
            label, cause = "random", "the interactor makes its own random choices, and the solver"
        rows.append((label, [f"{cause} failed {runs} fresh runs on this input"], ""))
    return rows + [("note", [text.printable(note)], "") for note in notes]
