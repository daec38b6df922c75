// The interactor of docs/examples/guessing.
#include <fstream>
#include <iostream>

int main(int, char **argv) {
    int n, hidden, number;
    char mark;
    std::ifstream(argv[1]) >> n >> hidden;
    std::cout << n << std::endl;
    for (int asked = 0; asked <= 10 && std::cin >> mark >> number; asked++) {
        if (mark == '!')
            return number != hidden;
        std::cout << (hidden <= number ? "yes" : "no") << std::endl;
    }
    return 1;
}
