"""A campaign on a machine that kills its processes, is busy, is shared, or has no room."""

import os
import shlex
import shutil
import subprocess
import sys
import time

import pytest

from tests.run.programs import eventually
from tests.shell import STRESS, Run
from tests.survival.misdeeds import SMALLEST, TOOLS, source
from tests.survival.watch import HOST, SUPERVISOR, WORKER, kill, temporary_files, watched

matrix = pytest.mark.matrix


def in_sh(shell, script, *before):
    """Run a script in which `stress` is the command."""
    script = f'stress() {{ {shlex.join(STRESS)} "$@"; }}\n{script}'
    done = subprocess.run(
        [*before, "sh", "-ec", script], cwd=shell.folder, capture_output=True, timeout=300
    )
    assert b"Traceback" not in done.stderr
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def with_own_mounts(shell, script):
    """Permissions do not stop root, so these disks are really full or read-only."""
    private = ("unshare", "--map-root-user", "--mount")
    if not shutil.which("unshare") or in_sh(shell, "mount -t tmpfs none .", *private).status:
        pytest.skip("needs a private mount namespace")
    return in_sh(shell, script, *private)


@pytest.mark.parametrize("flag", ["", pytest.param("--fresh", marks=matrix)])
@pytest.mark.parametrize(
    "victims",
    [WORKER, pytest.param(SUPERVISOR, marks=matrix), HOST],
    ids=["worker", "supervisor", "host"],
)
def test_a_killed_process_loses_no_case_and_counts_none_twice(echo, tmp_path, victims, flag):
    log = tmp_path / "log"
    log.touch()
    body = f"""
        import time
        n = input()
        time.sleep(0.01)
        with open({str(log)!r}, 'a') as log: print(n, file=log)
        print(n)
    """
    echo.write("mine.py", body)
    with watched(echo, f"fuzz mine.py --time 500 -j 2 {flag} --json") as command:
        for lines in (10, 30):
            command.until(lambda lines=lines: len(log.read_text().split()) > lines)
            for pid in command.generation(victims):
                kill(pid)
        run = command.finish()
    assert (run.status, run.err, run.json["exhausted"]) == (0, "", True)
    assert run.json["cases"] == run.json["compared"] == 100
    assert set(map(int, log.read_text().split())) == set(range(1, 101))


def test_the_folders_of_supervisors_killed_with_their_workers_go_with_the_next_campaign(echo):
    with watched(echo, "fuzz right.py --input n:1..1e9 --time 500 -j 1") as command:
        command.until(temporary_files)
        for pid in [
            *command.generation(SUPERVISOR),
            *command.generation(WORKER),
            command.process.pid,
        ]:
            kill(pid)
        command.finish()
        assert echo("fuzz right.py --cases 1").status == 0


@pytest.mark.parametrize("language", ["js", pytest.param("c", marks=matrix)])
def test_two_campaigns_share_a_corpus_and_a_cache(echo, tmp_path, monkeypatch, language):
    if not shutil.which(TOOLS[language]):
        pytest.skip(f"needs {TOOLS[language]}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    echo.write(f"mine.{language}", source(language, "prints_nothing"))
    with watched(echo, f"fuzz mine.{language} --json") as one:
        with echo.start(f"fuzz mine.{language} wrong.py --json") as other:
            assert (other.communicate(timeout=300)[1], other.returncode) == ("", 1)
        assert one.finish().finding["input"] == SMALLEST
    saved = {path.suffix: path.read_text() for path in echo.folder.glob("corpora/*/*")}
    assert sorted(saved) == [".in", ".json", ".out"]
    assert [saved[".json"].count(name) for name in ("mine.", "wrong.py")] == [1, 1]


@pytest.mark.parametrize(
    ("mount", "cause"),
    [
        ("mount -t tmpfs -o size=4k none disk; head -c 4096 /dev/zero >disk/x", "No space left"),
        pytest.param("mount -t tmpfs -o ro none disk", "Read-only", marks=matrix),
    ],
    ids=["full", "read-only"],
)
def test_a_finding_is_printed_when_nothing_can_be_written(echo, mount, cause):
    # In CP949, so that it needs the build cache.
    text = "# 한글\n" + (echo.folder / "wrong.py").read_text()
    (echo.folder / "mine.py").write_bytes(text.encode("cp949"))
    script = f"""
        mkdir disk; {mount}
        XDG_CACHE_HOME=disk/cache stress fuzz mine.py --corpus disk/corpora --json
    """
    run = with_own_mounts(echo, script)
    assert (run.finding["input"], run.finding["file"]) == (SMALLEST, None)
    assert cause in run.err
    assert run.finding["replay"].startswith("stress fuzz")


@matrix
def test_a_full_temporary_folder_is_passed_over(echo):
    script = 'mount -t tmpfs -o size=4k,nr_inodes=1 none "$TMPDIR"; stress fuzz wrong.py --json'
    assert with_own_mounts(echo, script).finding["input"] == SMALLEST


def test_results_that_cannot_be_written_go_to_stderr(echo):
    in_sh(echo, "stress fuzz wrong.py >/dev/full").refused("No space left", "wrong answer")


@pytest.mark.parametrize(
    "tail", ["2>&1 | true", pytest.param("<&- >&- 2>&- || test $? = 1", marks=matrix)]
)
def test_a_finding_is_saved_though_nobody_listens(echo, tail):
    echo.write("corpora/home/bad.in", "a note is printed about this")
    assert in_sh(echo, f"stress fuzz wrong.py {tail}") == Run(0, "", "")
    assert SMALLEST.encode() in echo.files().values()


@matrix  # tests/cli has it without a shell
def test_gen_into_head_ends_quietly(echo):
    script = "{ stress gen --input n:1..1e9 --cases 100000000 --seed 1; echo $? >&2; } | head -n 1"
    run = in_sh(echo, script)
    assert (run.out.count("\n"), run.err) == (1, "0\n")
    assert eventually(lambda: not temporary_files())


def test_damaged_and_newer_entries_are_named_skipped_and_kept(echo):
    entry = echo.folder / echo("fuzz wrong.py --json").finding["file"]
    damage = {
        "cut.json": "{",
        "newer.json": '{"version": 2}',
        "emptied.out": "",
        "edited.in": "8\n",
        "binary.in": "\0\0\0",
        "half.pending": '{"vers',
    }
    for name, text in damage.items():
        path = entry.with_name(name)
        for suffix in (".in", ".out", ".json") if path.suffix != ".pending" else ():
            shutil.copy(entry.with_suffix(suffix), path.with_suffix(suffix))
        path.write_text(text)
    before = echo.files()
    run = echo("fuzz right.py --cases 5")
    assert run.status == 0
    assert all(f"/{name.partition('.')[0]}." in run.err for name in damage)
    assert "newer stress" in run.err
    assert echo.files() == before


def test_a_busy_machine_causes_no_false_tle(echo):
    """On one core with four other programs, a run lasts far longer than the limit."""
    body = "import time\nend = time.process_time() + 0.08\nwhile time.process_time() < end: pass"
    echo.write("mine.py", body + "\nprint(input())")
    core = {max(os.sched_getaffinity(0))}
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 60: pass"]
    with echo.start("fuzz mine.py --cases 2 --time-limit 0.2 --json", **pinned) as process:
        while process.poll() is None and not temporary_files():  # start-up need not be slowed
            time.sleep(0.01)
        rivals = [subprocess.Popen(spin, **pinned) for _ in range(4)]
        try:
            out, _ = process.communicate(timeout=300)
        finally:
            for rival in (process, *rivals):
                rival.kill()
                rival.wait()
    assert process.returncode == 0, out
