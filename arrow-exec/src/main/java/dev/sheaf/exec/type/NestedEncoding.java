package dev.sheaf.exec.type;

/**
 * A list, a struct or a map as one byte string, which is its elements one after another. A struct's elements are its
 * fields, and a map's are (key, value) structs. Vectors have Arrow's layout instead: this is for a value that stands alone,
 * as a {@link Scalar}, an aggregate's state or a sort key.
 *
 * <p>A key has one form for both zeros, and leaves out an interval's months and days. So equal values have equal keys, and their
 * unsigned byte order is SQL's order with NULL elements last.
 *
 * <p>An element is a tag and a payload, and can be skipped without knowing its type:
 *
 * <pre>
 * NULL          FF
 * integer bits  20 + n, or 1F - n if negative, then the n low bytes that differ from the sign, high byte first
 * float         40, then its bits in 8 bytes, changed so that they are in order
 * interval      41, then its order key in 16 bytes and its months and days in 8
 * bytes         42, then the bytes with 00 as 01 01 and 01 as 01 02, then 00
 * nested        43, then its elements, then 00
 * </pre>
 *
 * <p>{@code {'a': 300, 'b': ['x', NULL]}} is {@code 22 01 2C} and {@code 43 42 78 00 FF 00}.
 */
public final class NestedEncoding {
    public static final byte END = 0x00;
    public static final byte ESCAPE = 0x01;
    /** The tag of 0. The tag of -1 is just below it. */
    public static final byte ZERO = 0x20;

    public static final byte FLOAT = 0x40;
    public static final byte INTERVAL = 0x41;
    public static final byte BYTES = 0x42;
    public static final byte NESTED = 0x43;
    public static final byte NULL = (byte) 0xFF;

    /** Order keys are stored with the sign bit flipped, which makes their unsigned order the signed one. */
    public static final long SIGN_BIT = Long.MIN_VALUE;

    private NestedEncoding() {}

    /** Where the element that starts at {@code start} ends. */
    static int endOf(byte[] data, int start) {
        int at = start;
        int depth = 0;
        do {
            byte tag = data[at++];
            switch (tag) {
                case NULL -> {}
                case END -> depth--;
                case NESTED -> depth++;
                case FLOAT -> at += Long.BYTES;
                case INTERVAL -> at += 3 * Long.BYTES;
                case BYTES -> at = endOfBytes(data, at);
                default -> at += tag >= ZERO ? tag - ZERO : ZERO - 1 - tag;
            }
        } while (depth > 0);
        return at;
    }

    private static int endOfBytes(byte[] data, int payload) {
        int at = payload;
        while (data[at] != END) {
            at++;
        }
        return at + 1;
    }
}
