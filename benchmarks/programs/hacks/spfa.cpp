// The distance from node 1 to node n, by SPFA.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> around(n + 1);
    for (int u, v, w; m-- && scanf("%d %d %d", &u, &v, &w);) {
        around[u].push_back({v, w});
        around[v].push_back({u, w});
    }
    vector<long long> far(n + 1, LLONG_MAX);
    far[1] = 0;
    vector<bool> waits(n + 1);
    queue<int> todo({1});
    for (; !todo.empty(); todo.pop()) {
        int u = todo.front();
        waits[u] = false;
        for (auto [v, w] : around[u]) {
            if (far[u] + w >= far[v]) continue;
            far[v] = far[u] + w;
            if (!waits[v]) waits[v] = true, todo.push(v);
        }
    }
    printf("%lld\n", far[n]);
}
