"""Quicksort around the first item, with equal items set aside: quadratic on sorted input."""

input()
parts, ordered = [list(map(int, input().split()))], []
while parts:
    items = parts.pop()
    if len(set(items[:1] + items[-1:])) < 2 and len(set(items)) < 2:
        ordered += items
        continue
    pivot = items[0]
    parts.append([x for x in items if x > pivot])
    parts.append([x for x in items if x == pivot])
    parts.append([x for x in items if x < pivot])
print(ordered[len(ordered) // 2])
