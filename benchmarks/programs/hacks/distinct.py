"""The number of different items."""

input()
print(len(set(map(int, input().split()))))
