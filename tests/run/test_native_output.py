"""After some calls, the in-process host overwrites stdout in place of emptying it."""

from stress.run import RunMode
from tests.run.native import build, run_on

PRINTER = r"""
    #include <cstdio>
    #include <fstream>
    #include <iostream>
    int main() {
        int count;
        std::cin >> count;
        if (count < 0) std::ofstream("/dev/stdout", std::ios::app) << "appended";
        else std::cout << std::string(count, 'a' + count % 26);
    }
"""


def test_no_earlier_output_shows_in_a_later_call(tmp_path):
    counts = [*range(60, 0, -1), 0, 9000, 3, 50, -1, 2, *range(40), -1, 0]
    program = build(tmp_path, "printer.cpp", PRINTER)
    outcomes = run_on(program, RunMode.IN_PROCESS, [b"%d\n" % count for count in counts])
    wanted = [b"appended" if n < 0 else bytes([97 + n % 26]) * n for n in counts]
    assert [outcome.stdout for outcome in outcomes] == wanted
