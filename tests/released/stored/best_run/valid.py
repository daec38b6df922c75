n = int(input())
a = list(map(int, input().split()))
assert len(a) == n
