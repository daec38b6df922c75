"""A campaign's notices, as sentences and as JSON."""

import re
from typing import Any, assert_never

from stress.campaign import Notice, notices
from stress.generate import ASTRONOMICAL, CaseCount
from stress.text import Detail, counted, listed, place, seconds


def in_words(total: CaseCount) -> str:
    if total.most >= ASTRONOMICAL:
        return "more cases than can be counted"
    return ("" if total.exact else "at most ") + counted(total.most, "case")


def notice_values(notice: Notice) -> dict[str, Any]:
    kind = re.sub(r"(?<=.)(?=[A-Z])", "_", type(notice).__name__).lower()
    return {"event": kind, **notice._asdict(), "text": notice_text(notice)}


def brief_notice(notice: Notice) -> str:
    """For the quiet screen: one line, if it is news to the user at all."""
    match notice:
        case notices.HarmlessObjection(solver, kind, line):
            return (
                f"{place(solver, line)}: undefined behaviour ({kind}), though the output is right"
            )
        case notices.NearTimeLimit(solver, taken, allowed):
            return f"{solver} took {taken:.2f} s of {allowed:g} s: `stress slowest` looks for worse"
        case notices.SpacingDiffers(solvers):
            return f"{listed(solvers)} has other spacing: if the judge minds that, add --exact"
        case notices.SteppedDown() | notices.TakenAsInvalid():
            return Detail(notice_text(notice))
    return notice_text(notice)


def notice_text(notice: Notice) -> str:
    match notice:
        case notices.CaseSkipped(origin, cause):
            return f"skipped {origin}: {cause}" if origin else cause
        case notices.RareRule(refusal):
            return (
                f"in nearly all random inputs {refusal}, so few are tried. Build it into the "
                "ranges, or write a generator and give it with --gen."
            )
        case notices.TimeLimitMeasured(limit, factor, slowest):
            return (
                f"the package states no time limit, so it is {limit:g} s: {factor:g} times the "
                f"slowest accepted run ({slowest:.2f} s), rounded up. --time-limit S sets another"
            )
        case notices.Caught(solver, verdict, test):
            return f"caught {solver}: {verdict} on {test}"
        case notices.SteppedDown(program, mode):
            return (
                f"{program} behaved differently in a fresh process, so it steps down from the "
                f"{mode} run mode to a slower one"
            )
        case notices.ReferenceUnsound(reference, kind, line, excerpt):
            return (
                f"the reference has undefined behaviour at {place(reference, line)} ({kind}) "
                f"on the input {excerpt}, so it is not believed on such inputs"
            )
        case notices.HarmlessObjection(solver, kind, line, excerpt, is_fatal):
            advice = "--sanitize counts that as a finding"
            if is_fatal:
                advice = "Mend it all the same: the sanitizers see nothing that comes after it"
            return (
                f"{place(solver, line)} has undefined behaviour ({kind}) on the input {excerpt}, "
                f"but its output is right there. {advice}"
            )
        case notices.NoSanitizers(solver):
            return (
                f"the sanitizers cannot run {solver} here, so its undefined behaviour is not "
                "caught. --sanitize shows why"
            )
        case notices.MayDiffer(solver, line, difference):
            return f"{solver}:{line}: {difference}. --judge NAME says which judge is yours"
        case notices.OutputContradicted(file, reference):
            return (
                f"{file} and the reference {reference} disagree, and the file is trusted. If the "
                "reference is right, delete the file. If not, mend the reference."
            )
        case notices.LimitDeferred(solver):
            return f"the search goes on for a wrong answer of {solver}, on the cases it can finish"
        case notices.TakenAsInvalid(solver, excerpt):
            return (
                f"{solver} fails on {excerpt}, but the reference gives no answer there either. So "
                "such inputs are taken to be invalid, and the search goes on"
            )
        case notices.Vouched(file):
            return f"saved as {file}: this input now counts as valid. Delete it to take that back"
        case notices.NotSaved(cause, remedy):
            return f"{cause}. {remedy}"
        case notices.NearTimeLimit(solver, taken, allowed):
            return (
                f"{solver} took {taken:.2f} s, over half of its time limit of {allowed:g} s, which "
                "is close: `stress slowest` looks for a worse input"
            )
        case notices.SpacingDiffers(solvers):
            return (
                f"{listed(solvers)} printed the expected tokens, but with other line breaks or "
                "spaces: if the judge minds that, add --exact"
            )
        case notices.SweepBegun(total, done):
            return f"sweeping {in_words(total)}" + (f", going on after {done:,}" if done else "")
        case notices.SweepIsLong(left, certain):
            verb = "would" if certain else "may"
            forecast = f"that {verb} take years, on any machine"
            if left is not None:
                forecast = f"at this rate it {verb} take {seconds(left)}"
            return f"{forecast}. Narrow it with --max N, or go on: Ctrl-C keeps the progress."
        case notices.SweepRestarted(file):
            cause = f"{file} is damaged" if file else "a program or setting may have changed"
            return f"{cause}, so the sweep starts anew"
        case notices.ClusterEmpty(wait):
            return (
                f"the cluster has no worker; waiting {wait} s. Start one with "
                "`dask worker ADDRESS --nthreads 1`."
            )
        case _:
            assert_never(notice)
