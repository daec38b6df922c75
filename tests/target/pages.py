"""A statement and programs for one problem: the sum of an array."""

FORMAT = "N:1..100; A[N]:1..50"
PROMISE = "It is guaranteed that the baker is happy with the total."
ANY = "If there are several answers, print any of them."
INTERACTIVE = "This is an interactive problem."
RIGHT = "print(sum(a))"
WRONG = "print(sum(set(a)))"  # passes the sample


def page(story="", bounds="- $1 \\le A_i \\le 50$", promise="", output="", sample="3\n1 2 3"):
    return f"""# Loaves

Time limit: 3 seconds

Memory limit: 256 MB

## Problem Statement

{story} A baker weighs $N$ loaves.

## Constraints

- $1 \\le N \\le 100$
{bounds}
{promise and f"- {promise}"}

## Input

The input is given in the following format:

```
N
A_1 A_2 ... A_N
```

## Output

Print their total weight. {output}

## Sample Input 1

```
{sample}
```

## Sample Output 1

```
6
```
"""
