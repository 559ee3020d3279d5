package dev.sheaf.datasource.held;

import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.StructVector;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One Arrow array: integers of {@code width} bytes, or, if there is {@code text}, the offsets into that. Every
 * fixed-width type is held as the narrowest integer that fits its bits. Lists are offsets into their one child, and structs have only children.
 */
record HeldArray(
        int length,
        @Nullable MemorySegment validity,
        int width,
        MemorySegment values,
        @Nullable MemorySegment text,
        List<HeldArray> children) {
    /** The first {@code length} positions of a vector, measured. A nested one must be compact. */
    record Draft(FlatVector source, int length, int width, long textBytes, List<Draft> children) {
        static Draft of(FlatVector source, int length) {
            return switch (source) {
                case FixedVector numbers -> new Draft(source, length, widthOf(numbers, length), 0, List.of());
                case BytesVector strings ->
                    new Draft(source, length, Integer.BYTES, strings.textBytes(0, length), List.of());
                case ListVector lists ->
                    new Draft(source, length, Integer.BYTES, 0, List.of(of(lists.elements(), lists.usedElements())));
                case StructVector structs ->
                    new Draft(
                            source,
                            length,
                            0,
                            0,
                            IntStream.range(0, structs.width())
                                    .mapToObj(field -> of(structs.field(field), length))
                                    .toList());
            };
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
            return validityBytes()
                    + valueBytes()
                    + padded(textBytes)
                    + children.stream().mapToLong(Draft::bytes).sum();
        }

        private long validityBytes() {
            return source.mayHaveNulls() ? padded(Math.ceilDiv(length, Byte.SIZE)) : 0;
        }

        private long valueBytes() {
            return padded((source instanceof FixedVector ? length : length + 1L) * width);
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
                case ListVector lists -> ArrowLayout.writeOffsets(lists, length, values);
                case StructVector _ -> {}
            }
            var held = new ArrayList<HeldArray>();
            long offset = validityBytes() + valueBytes();
            for (Draft child : children) {
                held.add(child.writeTo(target.asSlice(offset)));
                offset += child.bytes();
            }
            return new HeldArray(length, validity, width, values, text, List.copyOf(held));
        }
    }

    /** Position {@code p} of {@code target}, which is not nested, becomes entry {@code first + p}, at least if it is selected. */
    void read(long first, Selection rows, FlatVector target, ArrowLayout layout) {
        prepare(first, rows.end(), target, layout);
        if (text == null) {
            layout.readIntegers(values, width, first, rows, (FixedVector) target);
        } else {
            layout.readStrings(values, text, first, rows, (BytesVector) target);
        }
    }

    /** Refills {@code target} with {@code count} entries from {@code first}, however many. */
    void readRange(long first, int count, FlatVector target, ArrowLayout layout) {
        prepare(first, count, target, layout);
        if (count == 0) {
            return;
        }
        switch (target) {
            case FixedVector numbers -> layout.readIntegers(values, width, first, count, numbers);
            case BytesVector strings -> layout.readStrings(values, Objects.requireNonNull(text), first, count, strings);
            case ListVector lists -> {
                int firstElement = layout.readOffsets(values, first, count, lists);
                children.getFirst().readRange(firstElement, lists.usedElements(), lists.elements(), layout);
            }
            case StructVector structs -> {
                for (int field = 0; field < structs.width(); field++) {
                    children.get(field).readRange(first, count, structs.field(field), layout);
                }
            }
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
        if (type.isNested()) {
            FlatVector one = FlatVector.allocate(type, 1, MemoryReservation.unbudgeted());
            readRange(index, 1, one, new ArrowLayout());
            return one.get(0, type);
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
