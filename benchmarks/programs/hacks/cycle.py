"""The length of the permutation's cycle through 1, with room for 190,000 calls."""

import sys

sys.setrecursionlimit(190_000)


def dfs(item):
    return 1 if after[item] == 1 else 1 + dfs(after[item])


input()
after = [0, *map(int, input().split())]
print(dfs(1))
