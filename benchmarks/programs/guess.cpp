// Solves docs/examples/guessing.
#include <iostream>
#include <string>

int main() {
    int low = 0, high;
    std::cin >> high;
    for (std::string reply; high - low > 1;) {
        int middle = (low + high) / 2;
        std::cout << "? " << middle << std::endl;
        std::cin >> reply;
        (reply == "yes" ? high : low) = middle;
    }
    std::cout << "! " << high << std::endl;
}
