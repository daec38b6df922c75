package stress.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.Locale;
import java.util.Scanner;

/**
 * Stands in for {@code Scanner}, whose regular expressions cost more than a small case does.
 *
 * <p>It reads only words, lines and plain integers, from a short ASCII input. At anything else, a
 * real Scanner takes over for good. So each exception is the real one, and a program that is too
 * slow with Scanner on a large input is too slow here as well.
 */
public final class CaseScanner implements Iterator<String>, Closeable {
    // Scanner's buffer: it too would leave nothing of a shorter input for another reader.
    private static final int BUFFER_BYTES = 1024;
    private static final int MOST_DIGITS = 18; // that always fit a long
    private static final long NO_NUMBER = Long.MIN_VALUE;

    private final InputStream source;
    private final Locale locale = Locale.getDefault(Locale.Category.FORMAT);
    private Scanner real;
    private String text;
    private boolean closed;
    private int position;
    private int start; // of the next word
    private int end;

    public CaseScanner(InputStream source) {
        this.source = source;
        if (source == null || source.getClass() != BufferedInputStream.class) {
            real();
        }
    }

    @Override
    public boolean hasNext() {
        return isQuick() ? findWord() : real().hasNext();
    }

    @Override
    public String next() {
        if (!isQuick() || !findWord()) {
            return real().next();
        }
        position = end;
        return text.substring(start, end);
    }

    public boolean hasNextInt() {
        long value = number();
        return value == (int) value || hasNext() && real().hasNextInt();
    }

    public int nextInt() {
        long value = number();
        if (value != (int) value) {
            return real().nextInt();
        }
        position = end;
        return (int) value;
    }

    public long nextLong() {
        long value = number();
        if (value == NO_NUMBER) {
            return real().nextLong();
        }
        position = end;
        return value;
    }

    public double nextDouble() {
        return real().nextDouble();
    }

    public BigInteger nextBigInteger() {
        return real().nextBigInteger();
    }

    public boolean hasNextLine() {
        return isQuick() ? position < text.length() : real().hasNextLine();
    }

    public String nextLine() {
        int newline = isQuick() ? text.indexOf('\n', position) : -1;
        if (newline < 0) {
            return real().nextLine();
        }
        String line = text.substring(position, newline);
        position = newline + 1;
        return line;
    }

    @Override
    public void close() {
        closed = true;
        try {
            source.close();
        } catch (IOException error) {
            // Scanner swallows it too.
        }
    }

    /** Whether the input is ours to read. Like Scanner, we leave it alone until the first use. */
    private boolean isQuick() {
        if (text == null && real == null && !closed) {
            text = shortPlainText();
        }
        return text != null && real == null && !closed;
    }

    /** The whole input, or else null, with none of it consumed. */
    private String shortPlainText() {
        try {
            source.mark(BUFFER_BYTES + 1);
            byte[] bytes = new byte[BUFFER_BYTES];
            int size = source.readNBytes(bytes, 0, BUFFER_BYTES);
            boolean plain = size < BUFFER_BYTES;
            for (int index = 0; plain && index < size; index++) {
                plain = bytes[index] >= ' ' || bytes[index] == '\n';
            }
            if (plain) {
                return new String(bytes, 0, size, US_ASCII);
            }
            source.reset();
        } catch (IOException error) {
            // The real Scanner meets the same error.
        }
        real();
        return null;
    }

    private boolean findWord() {
        for (start = position; start < text.length() && text.charAt(start) <= ' '; ) {
            start++;
        }
        for (end = start; end < text.length() && text.charAt(end) > ' '; ) {
            end++;
        }
        return start < end;
    }

    /** The next word as a plain integer, or NO_NUMBER. */
    private long number() {
        if (!isQuick() || !findWord()) {
            return NO_NUMBER;
        }
        int first = text.charAt(start) == '-' ? start + 1 : start;
        long value = 0;
        for (int index = first; index < end; index++) {
            int digit = text.charAt(index) - '0';
            if (digit < 0 || digit > 9 || index - first == MOST_DIGITS) {
                return NO_NUMBER;
            }
            value = 10 * value + digit;
        }
        return first == end ? NO_NUMBER : first == start ? value : -value;
    }

    private Scanner real() {
        if (real == null) {
            real = text == null ? new Scanner(source) : new Scanner(text.substring(position));
            real.useLocale(locale);
        }
        if (closed) {
            real.close();
        }
        return real;
    }
}
