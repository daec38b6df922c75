n = int(input())
a = list(map(int, input().split()))
for i in range(1, n):
    a[i] += max(0, a[i - 1])
print(max(a))
