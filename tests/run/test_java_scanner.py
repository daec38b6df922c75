"""The host's quick stand-in for Scanner cannot be told from the real one by what it reads."""

from stress.run import RunMode
from tests.run.managed import build, run_on

# Random calls on random texts, by two scanners that share a stream.
TRIALS = r"""
    import java.io.*;
    import java.util.*;

    public class Main {
        static final String[] PIECES = {" ", " ", " ", "\n", "\n", "\n", "0", "7", "42", "-", "a",
            "2147483647", "2147483648", "9223372036854775808", "+", ",000", ".5", "\r", "\t", "é"};

        static Object call(Scanner in, int which) {
            switch (which) {
                case 0: return in.hasNext();
                case 1: return in.hasNextInt();
                case 2: return in.hasNextLine();
                case 3: case 4: return in.next();
                case 5: case 6: return in.nextInt();
                case 7: case 8: return in.nextLong();
                case 9: case 10: return in.nextLine();
                case 11: return in.nextDouble();
                case 12: return in.nextBigInteger();
                default: in.close(); return "closed";
            }
        }

        public static void main(String[] args) {
            Random random = new Random(1);
            StringBuilder out = new StringBuilder(Scanner.class.getSimpleName());
            for (int trial = 0; trial < 400; trial++) {
                String text = trial % 50 == 0 ? "1 ".repeat(505) : "";
                int kinds = 9 + random.nextInt(PIECES.length - 8);
                for (int n = random.nextInt(14); n > 0; n--) text += PIECES[random.nextInt(kinds)];
                var stream = new BufferedInputStream(new ByteArrayInputStream(text.getBytes()));
                Scanner first = new Scanner(stream), second = new Scanner(stream);
                out.append("\n").append(trial);
                for (int step = 0; step < 8; step++) {
                    Scanner in = random.nextInt(20) == 0 ? second : first;
                    try {
                        out.append('|').append(call(in, random.nextInt(step < 5 ? 11 : 14)));
                    } catch (RuntimeException error) {
                        out.append('|').append(error);
                    }
                }
            }
            System.out.println(out);
        }
    }
"""


def test_the_quick_scanner_reads_and_fails_as_the_real_one_does(tmp_path):
    program = build(tmp_path, "Main.java", TRIALS)
    hosted, fresh = (run_on(program, mode, [b""])[0].stdout.split(b"\n") for mode in program.modes)
    assert program.modes == (RunMode.IN_PROCESS, RunMode.FRESH)
    assert (hosted[0], fresh[0]) == (b"CaseScanner", b"Scanner")
    assert len(fresh) > 400
    assert [pair for pair in zip(hosted[1:], fresh[1:], strict=True) if pair[0] != pair[1]] == []
