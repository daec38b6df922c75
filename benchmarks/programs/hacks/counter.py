"""How often the commonest item occurs."""

from collections import Counter

input()
print(max(Counter(map(int, input().split())).values()))
