package dev.sheaf.datasource.held;

import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One Arrow array: integers of {@code width} bytes, or, if there is {@code text}, the offsets into that. Every
 * fixed-width type is held as the narrowest integer that fits its bits.
 */
record HeldArray(
        int length,
        @Nullable MemorySegment validity,
        int width,
        MemorySegment values,
        @Nullable MemorySegment text) {
    /** The first {@code length} positions of a vector, measured. {@code textBytes} is -1 unless they are strings. */
    record Draft(FlatVector source, int length, int width, long textBytes) {
        static Draft of(FlatVector source, int length) {
            return switch (source) {
                case BytesVector strings -> new Draft(source, length, Integer.BYTES, textBytes(strings, length));
                case FixedVector numbers -> new Draft(source, length, widthOf(numbers, length), -1);
            };
        }

        private static long textBytes(BytesVector strings, int length) {
            long bytes = 0;
            for (int i = 0; i < length; i++) {
                bytes += strings.isNull(i) ? 0 : strings.lengths()[i];
            }
            return bytes;
        }

        private static int widthOf(FixedVector numbers, int length) {
            long magnitudes = 0;
            for (int from = 0; from < length; from += Batch.CAPACITY) {
                magnitudes |= magnitudes(numbers, from, Math.min(from + Batch.CAPACITY, length));
            }
            return numbers.isWide() ? ArrowLayout.WIDE : ArrowLayout.widthOf(0, magnitudes);
        }

        /** The bits in which any value differs from its own sign. */
        private static long magnitudes(FixedVector numbers, int from, int to) {
            long[] values = numbers.values();
            long bits = 0;
            if (numbers.mayHaveNulls()) {
                for (int i = from; i < to; i++) {
                    bits |= numbers.isNull(i) ? 0 : values[i] ^ (values[i] >> 63);
                }
            } else {
                for (int i = from; i < to; i++) {
                    bits |= values[i] ^ (values[i] >> 63);
                }
            }
            return bits;
        }

        long bytes() {
            return validityBytes() + valueBytes() + padded(Math.max(textBytes, 0));
        }

        private long validityBytes() {
            return source.mayHaveNulls() ? padded(Math.ceilDiv(length, Byte.SIZE)) : 0;
        }

        private long valueBytes() {
            return padded((textBytes < 0 ? length : length + 1L) * width);
        }

        private static long padded(long bytes) {
            return (bytes + Long.BYTES - 1) & -Long.BYTES;
        }

        /** Fills the first {@link #bytes} of {@code target}. */
        HeldArray writeTo(MemorySegment target) {
            MemorySegment validity = null;
            if (source.mayHaveNulls()) {
                validity = target.asSlice(0, validityBytes());
                ArrowLayout.writeValidity(source, length, validity);
            }
            MemorySegment values = target.asSlice(validityBytes(), valueBytes());
            MemorySegment text = null;
            switch (source) {
                case FixedVector numbers -> ArrowLayout.writeIntegers(numbers, length, width, values);
                case BytesVector strings -> {
                    text = target.asSlice(validityBytes() + valueBytes(), textBytes);
                    ArrowLayout.writeStrings(strings, length, values, text);
                }
            }
            return new HeldArray(length, validity, width, values, text);
        }
    }

    /** Position {@code p} of {@code target} becomes entry {@code first + p}, at least for the selected positions. */
    void read(long first, Selection rows, FlatVector target, ArrowLayout layout) {
        prepare(first, rows.end(), target, layout);
        if (text == null) {
            layout.readIntegers(values, width, first, rows, (FixedVector) target);
        } else {
            layout.readStrings(values, text, first, rows, (BytesVector) target);
        }
    }

    void readAll(FlatVector target, ArrowLayout layout) {
        prepare(0, length, target, layout);
        if (text == null) {
            layout.readIntegers(values, width, 0, length, (FixedVector) target);
        } else {
            layout.readStrings(values, text, 0, length, (BytesVector) target);
        }
    }

    private void prepare(long first, int count, FlatVector target, ArrowLayout layout) {
        target.reset();
        target.ensureCapacity(count);
        if (validity != null) {
            layout.readValidity(validity, first, count, target);
        }
    }

    long integer(long index) {
        return ArrowLayout.integer(values, width, index);
    }

    Scalar get(long index, DataType type) {
        if (validity != null && !ArrowLayout.isValid(validity, index)) {
            return Scalar.nullOf(type);
        }
        if (text != null) {
            return Scalar.ofBytes(type, ArrowLayout.string(values, text, index));
        }
        return width == ArrowLayout.WIDE
                ? Scalar.ofBits(
                        type,
                        ArrowLayout.integer(values, Long.BYTES, 2 * index + 1),
                        ArrowLayout.integer(values, Long.BYTES, 2 * index))
                : Scalar.ofLong(type, integer(index));
    }
}
