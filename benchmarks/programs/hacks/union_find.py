"""The leader of the last node, by a recursive union-find that ignores sizes."""


def find(node):
    if leader[node] != node:
        leader[node] = find(leader[node])
    return leader[node]


n = int(input())
leader = list(range(n + 1))
for _ in range(n - 1):
    u, v = map(int, input().split())
    leader[find(v)] = find(u)
print(find(n))
