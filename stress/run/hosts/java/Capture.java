package stress.host;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;

/** One stream's output: in memory while small, then in the file that the supervisor watches. */
final class Capture {
    private static final int MEMORY_BYTES = 1 << 16;

    private final RandomAccessFile file;
    private final byte[] pending = new byte[MEMORY_BYTES];
    private int pendingSize;
    private boolean usesFile;

    Capture(String path, String mode) throws IOException {
        file = new RandomAccessFile(path, mode);
    }

    /** A stream for one case to write to, and perhaps to close. */
    OutputStream open() {
        return new OutputStream() {
            private boolean closed;

            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                if (closed) {
                    throw new IOException("Stream Closed");
                }
                append(bytes, start, length);
            }

            @Override
            public void close() {
                closed = true;
            }
        };
    }

    /** Says that the file is written to by other means. */
    Capture inFile() {
        usesFile = true;
        return this;
    }

    synchronized long size() throws IOException {
        if (!usesFile) {
            return pendingSize;
        }
        spill();
        return file.length();
    }

    /** Valid after {@link #size}. */
    synchronized void read(long position, byte[] target, int start, int length) throws IOException {
        if (usesFile) {
            file.seek(position);
            file.readFully(target, start, length);
        } else {
            System.arraycopy(pending, (int) position, target, start, length);
        }
    }

    synchronized void clear() throws IOException {
        if (usesFile) {
            file.setLength(0);
        }
        usesFile = false;
        pendingSize = 0;
    }

    void close() throws IOException {
        file.close();
    }

    private synchronized void append(byte[] bytes, int start, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (pendingSize == MEMORY_BYTES) {
                spill();
            }
            int piece = Math.min(length - done, MEMORY_BYTES - pendingSize);
            System.arraycopy(bytes, start + done, pending, pendingSize, piece);
            pendingSize += piece;
            done += piece;
        }
    }

    private void spill() throws IOException {
        usesFile = true;
        if (pendingSize > 0) {
            file.seek(file.length());
            file.write(pending, 0, pendingSize);
            pendingSize = 0;
        }
    }
}
