// Counts the stretches that add up to 12.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    unordered_map<long long, int> seen{{0, 1}};
    long long sum = 0, stretches = 0;
    for (int x; n-- && scanf("%d", &x);) {
        sum += x;
        if (auto found = seen.find(sum - 12); found != seen.end()) stretches += found->second;
        seen[sum]++;
    }
    printf("%lld\n", stretches);
}
