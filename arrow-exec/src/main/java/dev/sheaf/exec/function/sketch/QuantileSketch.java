package dev.sheaf.exec.function.sketch;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;

/**
 * A mergeable digest of numbers that answers for their quantiles. For one thread.
 *
 * <p>As a SQL value it is a BLOB: one byte for its {@link Kind}, and then its library's own serialization. Users may
 * store such values, so this layout must stay readable.
 */
public abstract sealed class QuantileSketch permits RankSketch, RelativeSketch {
    /** What a sketch is charged as, while an aggregate holds it. */
    public static final int BYTES = 8 << 10;

    /** A family of sketches. Only those of one family merge. */
    public enum Kind {
        KLL('K'),
        DDSKETCH('D');

        private final byte tag;

        Kind(char tag) {
            this.tag = (byte) tag;
        }

        /** The aggregate that makes such sketches. */
        public String functionName() {
            return name().toLowerCase(Locale.ROOT);
        }

        public QuantileSketch empty() {
            return this == KLL ? new RankSketch() : new RelativeSketch();
        }
    }

    /** Fails with a data error unless {@code value} is what {@link #toBytes} gave. */
    public static QuantileSketch parse(byte[] value) {
        QuantileSketch sketch = kindOf(value).empty();
        sketch.merge(value);
        return sketch;
    }

    private static Kind kindOf(byte[] value) {
        for (Kind kind : Kind.values()) {
            if (value.length > 1 && value[0] == kind.tag) {
                return kind;
            }
        }
        throw new SheafException(ErrorKind.DATA, "The BLOB is not a sketch: kll and ddsketch make those");
    }

    public final void merge(byte[] value) {
        Kind other = kindOf(value);
        if (other != kind()) {
            throw new SheafException(ErrorKind.DATA, "A kll and a ddsketch cannot be merged with each other");
        }
        try {
            mergeBody(Arrays.copyOfRange(value, 1, value.length));
        } catch (IOException | RuntimeException e) {
            throw new SheafException(ErrorKind.DATA, "The BLOB is a damaged " + other.functionName() + " sketch", e);
        }
    }

    public final byte[] toBytes() {
        byte[] body = body();
        return ByteBuffer.allocate(1 + body.length).put(kind().tag).put(body).array();
    }

    /** NaN has no rank, so it is left out. */
    public abstract void add(double value);

    public abstract boolean isEmpty();

    /**
     * About the first value with {@code fraction} of all values up to it, as in {@code quantile_disc}. The sketch must
     * not be empty, and the fraction lies from 0 to 1.
     */
    public abstract double quantile(double fraction);

    abstract Kind kind();

    abstract byte[] body();

    abstract void mergeBody(byte[] body) throws IOException;
}
