import pytest

READ = "a, b = map(int, input().split())\n"


@pytest.fixture
def adding(shell):
    """A shell whose folder holds programs that add two numbers. One is wrong where a = 7."""
    shell.write("ref.py", READ + "print(a + b)")
    shell.write("good.py", READ + "print(b + a)")
    shell.write("bad.py", READ + "print(a + b + (a == 7))")
    return shell
