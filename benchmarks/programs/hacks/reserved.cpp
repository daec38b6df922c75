// Counts the pairs of equal items, in a table that never grows.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    unordered_map<int, int> seen;
    seen.reserve(n);
    long long pairs = 0;
    for (int x; n-- && scanf("%d", &x);) pairs += seen[x]++;
    printf("%lld\n", pairs);
}
