n, k = map(int, input().split())
print(sum(x % 7 for x in range(n, k)))
