package stress.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/** Measures a case, so that neither the host's compilers nor earlier cases are held against it. */
final class Meter {
    private static final File STATUS = new File("/proc/self/status");
    private static final boolean HAS_STATUS = STATUS.exists();
    private static final long TICK_NANOS = 10_000_000; // the grain of a process's CPU time
    private static final double HOST_MB = 24; // about what a host needs beyond a fresh JVM
    private static final double CROWDED_SHARE = 0.8;

    double cpu;
    double peakMb;

    private final double limitMb;
    private long cases;
    private long started;
    private long lastLook = System.nanoTime() - 2 * TICK_NANOS;
    private long cpuAtLastLook;

    Meter(double limitMb) {
        this.limitMb = limitMb;
    }

    void start() throws IOException {
        cases++;
        if (System.nanoTime() - lastLook > TICK_NANOS) {
            look();
        }
        started = System.nanoTime();
    }

    /** The clock overstates on a busy machine, and CPU time beside the JVM's other threads. */
    void stop() throws IOException {
        long spent = System.nanoTime() - started;
        if (spent > TICK_NANOS) {
            long before = cpuAtLastLook;
            look();
            spent = Math.min(spent, cpuAtLastLook - before);
        }
        cpu = spent / 1e9;
    }

    /** The peak never falls, so a host that has come near the limit is of no more use. */
    boolean isCrowded() {
        return peakMb > limitMb * CROWDED_SHARE;
    }

    /** Whether the limit may have been exceeded only because of what earlier cases left. */
    boolean isInDoubt() {
        return peakMb > limitMb && cases > 1;
    }

    private void look() throws IOException {
        Duration total = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        cpuAtLastLook = total.toNanos();
        peakMb = Math.max(peakMb, residentMb() - HOST_MB);
        lastLook = System.nanoTime();
    }

    private static double residentMb() throws IOException {
        if (!HAS_STATUS) {
            Runtime runtime = Runtime.getRuntime();
            return 2 * HOST_MB + (runtime.totalMemory() - runtime.freeMemory()) / 0x1p20;
        }
        try (InputStream file = new FileInputStream(STATUS)) {
            String status = new String(file.readAllBytes(), ISO_8859_1);
            int start = status.indexOf(status.contains("VmHWM:") ? "VmHWM:" : "VmRSS:") + 6;
            return Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim())
                    / 1024.0;
        }
    }
}
