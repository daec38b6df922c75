"""The submissions of a package, and what is expected of each."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from stress.errors import StressError
from stress.problem.model import VERDICTS, Dialect, Expectation, Solver
from stress.problem.packages.expecting import expected
from stress.problem.packages.folder import Folder, Settings
from stress.problem.packages.kattis.languages import code_of, dialect_of, is_program, sources_of

_OURS = {"AC": {"OK"}, "WA": {"WA", "OLE"}, "TLE": {"TLE"}, "RTE": {"RE", "MLE", "OLE"}}
# For each folder: the verdicts that are permitted, and those of which one must come.
_FOLDERS = {
    "accepted": {"permitted": "AC"},
    "wrong_answer": {"permitted": "AC WA", "required": "WA"},
    "time_limit_exceeded": {"permitted": "AC TLE", "required": "TLE"},
    "run_time_error": {"permitted": "AC RTE", "required": "RTE"},
    "brute_force": {"permitted": "AC RTE TLE", "required": "RTE TLE"},
    "rejected": {"required": "WA TLE RTE"},
}
_LEGACY_FOLDERS = _FOLDERS | {
    "time_limit_exceeded": {"permitted": "AC WA TLE", "required": "TLE"},
    "run_time_error": {"required": "RTE"},
}
_RULE_KEYS = {"permitted", "required", "message", "score", "use_for_time_limit"}
_OWN_KEYS = {"language", "entrypoint", "authors", "model_solution"}
# DOMjudge lets a submission list its verdicts in a comment.
_LISTED = re.compile(rb"@EXPECTED_RESULTS@:([\w ,-]+)")
_DOMJUDGE = {"CORRECT": "AC", "ACCEPTED": "AC", "TIME": "TLE", "RUN": "RTE", "MEMORY": "RTE"}


@dataclass
class Submissions:
    solvers: list[Solver] = field(default_factory=list)
    dialects: dict[Path, Dialect] = field(default_factory=dict)
    companions: dict[Path, tuple[Path, ...]] = field(default_factory=dict)
    models: list[Path] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    def model(self, solution: Path | None) -> Solver | None:
        """The one that the package itself takes its answers from."""
        named = (s for path in (solution, *self.models) for s in self.solvers if s.path == path)
        return next(named, None)


def read_submissions(
    folder: Folder, problem: Settings, tests: Sequence[str], is_legacy: bool
) -> Submissions:
    globs, found = folder.settings("submissions/submissions.yaml"), Submissions()
    allowed, most_kb = problem.words("languages"), problem.table("limits").number("code")
    paths = folder.entries(*map(str, folder.entries("submissions")))
    named = {"/".join(path.parts[1:]): path for path in paths}
    found.gaps += _strays(folder, globs, named)
    for name, path in named.items():
        group, program = path.parts[1], folder.inside(path)
        if not is_program(program):
            continue
        own = [globs.table(glob) for glob in globs.values if _matches(str(glob), name)]
        merged = Settings({k: v for rule in own for k, v in rule.values.items()}, globs.place)
        code = "".join(merged.words("language")) or code_of(program, is_legacy)
        if allowed not in ([], ["all"]) and code and code not in allowed:
            found.gaps.append(f"{name} was skipped: `languages` does not list {code}")
            continue
        if most_kb and sum(file.stat().st_size for file in sources_of(program)) > 1024 * most_kb:
            found.gaps.append(f"{name} was skipped: it exceeds the `code` limit")
            continue
        if (entry := merged.words("entrypoint")) and folder.file(path / entry[0]):
            program /= entry[0]
        if "language" in merged.values or code == "python2":
            found.dialects[program.resolve()] = dialect_of(code)
        included = folder.entries(f"include/{code}") if code else []
        if included := included or folder.entries("include/default"):
            found.companions[program] = tuple(map(folder.inside, included))
        # A rule under the folder's very name replaces its usual meaning. Others add to it.
        usual = (_LEGACY_FOLDERS if is_legacy else _FOLDERS).get(group, {})
        usual = (_listed_in(program) if is_legacy else {}) or usual
        first = Settings({**usual, **globs.table(group).values}, globs.place)
        rules = [first, *(rule for rule in own if rule != globs.table(group))]
        wishes = tuple(_expectations(name, rules, tests, found.gaps))
        if is_legacy:  # the verdict on its first failing test is the verdict on a submission
            wishes = tuple(each._replace(stops=True) for each in wishes)
        is_timed = not any("TLE" in wish.permitted for wish in wishes[:1])
        is_timed = group == "accepted" if is_legacy else is_timed
        is_timed = merged.values.get("use_for_time_limit", is_timed) in (True, "lower")
        found.solvers.append(expected(Solver(name, program, sets_limit=is_timed), wishes))
        found.models += [program] if merged.values.get("model_solution") is True else []
        if group == "partially_accepted":
            found.gaps.append(f"the score of {name} was not checked: scores are not supported")
        elif not (usual or own):
            found.gaps.append(f"nothing is expected of {name}: no rule names the folder {group}")
    return found


def _strays(folder: Folder, globs: Settings, names: Collection[str]) -> Iterator[str]:
    for path in folder.entries("submissions"):
        if folder.file(path) and code_of(folder.root / path, is_legacy=False):
            yield f"{path} was skipped: it is in no folder, such as accepted/"
    for glob in map(str, globs.values):
        if glob not in _FOLDERS and not any(_matches(glob, name) for name in names):
            yield f"`{glob}` in submissions.yaml names no submission, and was ignored"


def _listed_in(program: Path) -> dict[str, str]:
    for listed in filter(None, (_LISTED.search(f.read_bytes()) for f in sources_of(program))):
        starts = re.findall(r"(?:^|,)\s*(CORRECT|ACCEPTED|TIME|RUN|MEMORY|)", listed[1].decode())
        codes = {_DOMJUDGE.get(start, "WA") for start in starts}
        return {"permitted": " ".join({"AC", *codes}), "required": " ".join(codes)}
    return {}


def _expectations(
    name: str, rules: Iterable[Settings], tests: Sequence[str], gaps: list[str]
) -> Iterator[Expectation]:
    for rule in rules:
        parts: list[tuple[Settings, frozenset[str] | None]] = [(rule, None)]
        for glob in sorted(rule.values.keys() - _RULE_KEYS - _OWN_KEYS, key=str):
            if chosen := frozenset(test for test in tests if _matches(str(glob), test)):
                parts.append((rule.table(glob), chosen))
            else:
                gaps.append(
                    f"`{glob}` in submissions.yaml is no key and names no test: it was ignored"
                )
        for part, names in parts:
            if "score" in part.values:
                gaps.append(f"the score of {name} was not checked: scores are not supported")
            permitted, required = (_verdicts(part, key) for key in ("permitted", "required"))
            message = " ".join(part.words("message"))
            yield Expectation(permitted or VERDICTS, required, names, message)


def _verdicts(rule: Settings, key: str) -> frozenset[str]:
    if not set(words := rule.words(key)) <= _OURS.keys():
        raise StressError(f"`{key}` may hold only {', '.join(_OURS)}", "Correct it.", rule.place)
    return frozenset(ours for word in words for ours in _OURS[word])


def _matches(glob: str, name: str) -> bool:
    """It matches a path or a folder above it, and may hold choices, as in `a.{py,cpp}`."""
    if choice := re.search(r"\{([^{}]*)\}", glob):
        before, after = glob[: choice.start()], glob[choice.end() :]
        return any(_matches(before + word + after, name) for word in choice[1].split(","))
    parts, names = glob.strip("/").split("/"), name.split("/")
    return len(parts) <= len(names) and all(map(fnmatchcase, names, parts))
