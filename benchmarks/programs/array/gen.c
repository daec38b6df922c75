#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    srand(argc > 1 ? atoi(argv[1]) : 0);
    int n = rand() % 20 + 1;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 201 - 100, n ? ' ' : '\n');
    return 0;
}
