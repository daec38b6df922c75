// Counts the pairs of equal items.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    unordered_map<int, int> seen;
    seen[0] = 0;
    long long pairs = 0;
    for (int x; n-- && scanf("%d", &x);) pairs += seen[x]++;
    printf("%lld\n", pairs);
}
