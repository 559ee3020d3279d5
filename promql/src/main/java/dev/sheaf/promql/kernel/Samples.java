package dev.sheaf.promql.kernel;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A reusable view of a BLOB that holds pairs of little-endian 64-bit words: a time in microseconds, and the bits of a
 * double.
 */
final class Samples {
    static final int BYTES = 2 * Long.BYTES;
    /** The NaN with which Prometheus marks the end of a series. */
    static final long STALE = 0x7ff0_0000_0000_0002L;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] data = {};
    private int offset;
    private int size;

    static void write(byte[] target, int offset, long time, long bits) {
        WORD.set(target, offset, time);
        WORD.set(target, offset + Long.BYTES, bits);
    }

    Samples open(byte[] bytes, int from, int length) {
        data = bytes;
        offset = from;
        size = length / BYTES;
        return this;
    }

    Samples open(FlatVector blobs, int row) {
        var bytes = (BytesVector) blobs;
        return open(bytes.data(), bytes.starts()[row], bytes.lengths()[row]);
    }

    Samples openSlice(Samples all, int from, int to) {
        return open(all.data, all.offset + from * BYTES, (to - from) * BYTES);
    }

    void copy(int from, int to, byte[] target, int at) {
        System.arraycopy(data, offset + from * BYTES, target, at, (to - from) * BYTES);
    }

    /** Of each sample, its time if {@code word} is 0, and its bits if it is 1. */
    void copyWords(int word, long[] target, int at) {
        for (int i = 0; i < size; i++) {
            target[at + i] = (long) WORD.get(data, offset + i * BYTES + word * Long.BYTES);
        }
    }

    int size() {
        return size;
    }

    long time(int index) {
        return (long) WORD.get(data, offset + index * BYTES);
    }

    long bits(int index) {
        return (long) WORD.get(data, offset + index * BYTES + Long.BYTES);
    }

    double value(int index) {
        return Double.longBitsToDouble(bits(index));
    }

    double lastValue() {
        return value(size - 1);
    }

    long lastTime() {
        return time(size - 1);
    }

    /** The last index in a range, which starts after 0, whose value is below the one before it. */
    int lastFall(int from, int to, int otherwise) {
        int last = otherwise;
        for (int i = from; i < to; i++) {
            last = value(i) < value(i - 1) ? i : last;
        }
        return last;
    }

    /** Of samples in time order, how many are no later than {@code time}. At least {@code known} are. */
    int countUntil(long time, int known) {
        // The next step's window is usually a few samples on, so gallop before bisecting.
        int low = known;
        int high = known;
        for (int stride = 1; high < size && time(high) <= time; stride *= 2) {
            low = high + 1;
            high = Math.min(size, high + stride);
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (time(middle) <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    static double seconds(long micros) {
        return (double) micros / 1e6;
    }
}
