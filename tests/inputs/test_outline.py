"""The shape by which a long input is described."""

import pytest

from stress.inputs import parse_format
from stress.inputs.outline import shape_of

N = 1200
ARRAY = "n:1..2000; a[n]:-5000..5000"


@pytest.mark.parametrize(
    ("fmt", "body", "said"),
    [
        (ARRAY, "7 " * N, "a: 1,200 values, all 7"),
        (ARRAY, range(N), "a: 1,200 values rising from 0 to 1199, all different"),
        (ARRAY, range(0, -N, -1), "a: 1,200 values falling from 0 to -1199, all different"),
        (ARRAY, "1 5 3 " * (N // 3), "a: 1,200 values from 1 to 5, 3 different"),
    ],
)
def test_an_array(fmt, body, said):
    line = body if isinstance(body, str) else " ".join(map(str, body))
    case = parse_format(fmt, "").parse(f"{N}\n{line}\n", "")
    assert shape_of(case) == ("n = 1200", said)


def test_a_star_is_told_from_a_path():
    fmt = parse_format("n:1..2000; tree n: u v", "")
    for parent, most in ((lambda node: 1, "1,199"), (lambda node: node - 1, "2")):
        edges = "".join(f"{parent(node)} {node}\n" for node in range(2, N + 1))
        assert f"1,199 edges, at most {most} at one node" in shape_of(
            fmt.parse(f"{N}\n{edges}", "")
        )


def test_a_short_input_speaks_for_itself():
    assert shape_of(parse_format(ARRAY, "").parse("2\n1 2\n", "")) == ()
