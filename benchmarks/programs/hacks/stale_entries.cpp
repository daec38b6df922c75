// The distance from node 1 to node n, by a Dijkstra that does not skip stale entries.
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
    priority_queue<pair<long long, int>> todo;
    todo.push({0, 1});
    while (!todo.empty()) {
        int u = todo.top().second;
        todo.pop();
        for (auto [v, w] : around[u])
            if (far[u] + w < far[v]) far[v] = far[u] + w, todo.push({-far[v], v});
    }
    printf("%lld\n", far[n]);
}
