// Quicksort around the first item, with equal items set aside: quadratic on sorted input.
#include <algorithm>
#include <cstdio>
#include <vector>

void quicksort(int *first, int *last) {
    if (last - first < 2) return;
    int pivot = *first;
    int *equal = std::stable_partition(first, last, [&](int x) { return x < pivot; });
    int *above = std::stable_partition(equal, last, [&](int x) { return x == pivot; });
    quicksort(first, equal);
    quicksort(above, last);
}

int main() {
    int n;
    scanf("%d", &n);
    std::vector<int> a(n);
    for (int &x : a) scanf("%d", &x);
    quicksort(a.data(), a.data() + n);
    printf("%d\n", a[n / 2]);
}
