"""Solvers and interactors for the guessing game of docs/examples/guessing."""

# LOW is 0 in a right solver. With 1, it never finds the number 1.
SOLVERS = {
    "py": """
        low, high = LOW, int(input())
        while high - low > 1:
            middle = (low + high) // 2
            print("?", middle, flush=True)
            low, high = (low, middle) if input() == "yes" else (middle, high)
        print("!", high, flush=True)
    """,
    "c": r"""
        #include <stdio.h>
        int main(void) {
            int low = LOW, high;
            char reply[9];
            scanf("%d", &high);
            while (high - low > 1) {
                int middle = (low + high) / 2;
                printf("? %d\n", middle);
                fflush(stdout);
                scanf("%8s", reply);
                if (reply[0] == 'y') high = middle; else low = middle;
            }
            printf("! %d\n", high);
        }
    """,
    "cpp": """
        #include <iostream>
        int main() {
            int low = LOW, high;
            std::cin >> high;
            for (std::string reply; high - low > 1;) {
                int middle = (low + high) / 2;
                std::cout << "? " << middle << std::endl;
                std::cin >> reply;
                (reply == "yes" ? high : low) = middle;
            }
            std::cout << "! " << high << std::endl;
        }
    """,
    "java": """
        public class Main {
            public static void main(String[] arguments) {
                var in = new java.util.Scanner(System.in);
                int low = LOW, high = in.nextInt();
                while (high - low > 1) {
                    int middle = (low + high) / 2;
                    System.out.println("? " + middle);
                    if (in.next().equals("yes")) high = middle; else low = middle;
                }
                System.out.println("! " + high);
            }
        }
    """,
    "js": """
        let low = LOW, high, middle;
        require("readline").createInterface({input: process.stdin}).on("line", (line) => {
            if (line === "yes") high = middle;
            else if (line === "no") low = middle;
            else high = Number(line);
            middle = (low + high) >> 1;
            console.log(high - low > 1 ? `? ${middle}` : `! ${high}`);
        });
    """,
    "rs": """
        fn main() {
            let mut lines = std::io::stdin().lines().map(Result::unwrap);
            let (mut low, mut high) = (LOW, lines.next().unwrap().parse::<i32>().unwrap());
            while high - low > 1 {
                let middle = (low + high) / 2;
                println!("? {}", middle);
                if lines.next().unwrap() == "yes" { high = middle } else { low = middle }
            }
            println!("! {}", high);
        }
    """,
}

KATTIS = """
    import sys
    n, hidden = map(int, open(sys.argv[1]).read().split())
    open(sys.argv[2]).close()

    def reject(why):
        with open(sys.argv[3] + "judgemessage.txt", "w") as message:
            message.write(why)
        sys.exit(43)

    print(n, flush=True)
    for line in sys.stdin:
        mark, number = line.split()
        if mark == "!":
            sys.exit(42) if int(number) == hidden else reject("a wrong number")
        print("yes" if hidden <= int(number) else "no", flush=True)
    reject("no answer")
"""

# It hides nothing, and answers so as to leave the larger half open.
ADAPTIVE = """
    import sys
    low, high = 1, int(open(sys.argv[1]).read())
    print(high, flush=True)
    for _ in range((high - 1).bit_length() + 1):
        mark, number = input().split()
        number = int(number)
        if mark == "!":
            assert low == high == number, "another number fits the answers too"
            sys.exit()
        is_below = number - low + 1 > high - number
        low, high = (low, min(high, number)) if is_below else (max(low, number + 1), high)
        print("yes" if is_below else "no", flush=True)
    assert False, "too many questions"
"""

# As with testlib, it writes what it was told to a file, and leaves the verdict to a checker.
REPORTING = r"""
    #include <stdio.h>
    int main(int argc, char **argv) {
        int n, hidden, number;
        char mark;
        fscanf(fopen(argv[1], "r"), "%d %d", &n, &hidden);
        printf("%d\n", n);
        while (fflush(stdout) == 0 && scanf(" %c %d", &mark, &number) == 2 && mark == '?')
            puts(hidden <= number ? "yes" : "no");
        fprintf(fopen(argv[2], "w"), "%d\n", number);
    }
"""
