"""What one case of a Node program leaves neither hides a fault in the next nor invents one."""

import pytest

from stress.run import Call, RunMode, open_runner
from tests.run.managed import build, run_on
from tests.run.programs import ROOMY, results

# What a first case does, and what a second prints.
RESTORED = {
    "implicit global": ("total = 1", "total"),
    "global property": (
        "Object.defineProperty(global, 'x', { configurable: true })",
        "'x' in global",
    ),
    "replaced global": ("Map = 1; setTimeout = 2", "typeof Map, typeof setTimeout"),
    "prototype": ("Array.prototype.top = 1; delete String.prototype.trim", "[].top, ' a'.trim()"),
    "every prototype": ("Object.prototype.get = 1", "({}).get"),
    "unnamed prototype": ("[].__proto__.top = 1", "[].top"),
    "built-in": ("const m = Math; m.max = m.min", "Math.max(1, 2)"),
    "module": ("require('util').inspect.mark = require('os').mark = 1", "require('os').mark"),
    "fs": ("require('fs').statSync = 1", "typeof require('fs').statSync"),
    "console": ("console.log = process.stdout.write = () => {}", "1"),
    "process": ("process.env.MARK = process.exitCode = 1; process.argv.pop()", "process.env.MARK"),
    "buffered input": ("process.stdin.once('data', () => {})", "require('fs').readFileSync(0)"),
}
LASTING = {
    "frozen": ("Object.freeze(Math)", "Object.isFrozen(Math)"),
    "fixed": ("Object.defineProperty(Array.prototype, 'top', { value: 1 })", "[].top"),
}


@pytest.mark.parametrize("leftover", RESTORED | LASTING)
def test_a_case_sees_nothing_of_the_one_before(tmp_path, leftover):
    change, look = (RESTORED | LASTING)[leftover]
    program = build(
        tmp_path, "a.js", f"if (process.argv[2]) {{ {change} }} else console.log({look})"
    )
    with open_runner(program, RunMode.IN_PROCESS) as runner:
        outcomes = list(runner.run([Call(b"unread", ("change",)), b"look"] * 2, ROOMY))
        assert runner.mode is (RunMode.FRESH if leftover in LASTING else RunMode.IN_PROCESS)
    assert results(outcomes[1::2]) == results(run_on(program, RunMode.FRESH, [b"look"])) * 2
