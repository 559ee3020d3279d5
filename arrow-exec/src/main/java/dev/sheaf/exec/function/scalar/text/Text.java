package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.text.ByteSearch;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** One row's bytes in a vector. It lives within a method, where the JIT does away with its allocation. */
@SuppressWarnings("ArrayRecordComponent") // A view of a vector's data, never compared.
record Text(byte[] data, int start, int end) {
    static final Text SPACE = new Text(new byte[] {' '}, 0, 1);

    static Text at(FlatVector vector, int row) {
        var bytes = (BytesVector) vector;
        int start = bytes.starts()[row];
        return new Text(bytes.data(), start, start + bytes.lengths()[row]);
    }

    int length() {
        return end - start;
    }

    int characters() {
        return Utf8.count(data, start, end);
    }

    Text part(int from, int to) {
        return new Text(data, from, to);
    }

    /** The first so many characters, or all that there are. */
    Text first(long characters) {
        return part(start, Utf8.skip(data, start, end, characters));
    }

    /** How often {@code needle} occurs without overlapping. An empty one never does. */
    long occurrences(Text needle) {
        long count = 0;
        int found = needle.length() == 0 ? -1 : find(needle, start);
        for (; found >= 0; found = find(needle, found + needle.length())) {
            count++;
        }
        return count;
    }

    /** The offset of the first {@code needle} from offset {@code from}, or -1. */
    int find(Text needle, int from) {
        return ByteSearch.find(data, from, end, needle.data, needle.start, needle.length());
    }

    /** Whether {@code other} lies at {@code offset}. */
    boolean holds(Text other, int offset) {
        return offset >= start
                && other.length() <= end - offset
                && ByteSearch.equal(data, offset, other.data, other.start, other.length());
    }

    /** Copies the bytes, and returns the offset after them. */
    int copyTo(byte[] target, int offset) {
        System.arraycopy(data, start, target, offset, length());
        return offset + length();
    }

    /** Makes a row of {@code result} a view of some of these bytes. All its rows must view the same vector. */
    void lend(int from, int to, FlatVector result, int row) {
        var views = (BytesVector) result;
        views.borrow(data);
        views.starts()[row] = from;
        views.lengths()[row] = to - from;
    }
}
