n, k = map(int, input().split())
print(sum(x < y for x in range(n, k) for y in range(n, k)))
