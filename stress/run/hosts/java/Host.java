package stress.host;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * The Java host. It speaks the protocol in stress/run/protocol.py.
 *
 * <p>Arguments: the patched classes, the program's traits, its main class, the classes to restart
 * for each case, the memory limit in MB, and the mode.
 */
public final class Host {
    static final char READY = 'R';
    static final char SPENT = 'S';
    static final char UNFIT = 'U';

    private static final long RESULTS_BYTES = 1 << 25;

    final Solver solver;
    final boolean startsThreads;
    final boolean opensFiles;
    final Meter meter;
    final Batch batch = new Batch();
    final Results results = new Results();
    final Streams streams = new Streams();

    private Host(String[] arguments) throws IOException, ReflectiveOperationException {
        List<String> traits = List.of(arguments[1].split(","));
        startsThreads = traits.contains("threads");
        opensFiles = traits.contains("opens");
        solver = new Solver(arguments[0], arguments[2], arguments[3]);
        meter = new Meter(Double.parseDouble(arguments[4]));
    }

    private char runBatch() throws IOException {
        batch.start();
        results.start();
        for (int call = 0; call < batch.calls; call++) {
            char verdict = new Case(this).play();
            if (verdict != READY || results.size() > RESULTS_BYTES || batch.isStopped()) {
                return verdict;
            }
        }
        return READY;
    }

    public static void main(String[] arguments) {
        int status = 1;
        try (InputStream commands = new FileInputStream("/dev/fd/3");
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            Host host = new Host(arguments);
            replies.write(READY);
            while (commands.read() >= 0) {
                replies.write(host.runBatch());
            }
            status = 0;
        } catch (IOException | ReflectiveOperationException error) {
            error.printStackTrace();
        } finally {
            // A thread that a case left must not keep a broken host alive.
            Runtime.getRuntime().halt(status);
        }
    }
}
