package dev.sheaf.datasource.parquet;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.BitPackingValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/** Encodes values with parquet-java's writers, which share no code with the decoder under test. */
final class TestEncoder {
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
    private static final int SLAB = 256;
    private static final int PAGE = 1 << 20;

    private TestEncoder() {}

    static byte[] values(SchemaElement element, Encoding encoding, Collection<?> values) throws IOException {
        try (ValuesWriter writer = writer(element, encoding)) {
            for (Object value : values) {
                switch (value) {
                    case Boolean bit -> writer.writeBoolean(bit);
                    case Integer number -> writer.writeInteger(number);
                    case Long number -> writer.writeLong(number);
                    case Float number -> writer.writeFloat(number);
                    case Double number -> writer.writeDouble(number);
                    default -> writer.writeBytes((Binary) value);
                }
            }
            return writer.getBytes().toInputStream().readAllBytes();
        }
    }

    static byte[] runs(List<Integer> numbers, int width) throws IOException {
        try (var encoder = new RunLengthBitPackingHybridEncoder(width, SLAB, PAGE, HEAP)) {
            for (int number : numbers) {
                encoder.writeInt(number);
            }
            return encoder.toBytes().toInputStream().readAllBytes();
        }
    }

    static byte[] bitPackedLevels(List<Integer> levels) throws IOException {
        try (var writer = new BitPackingValuesWriter(1, SLAB, PAGE, HEAP)) {
            levels.forEach(writer::writeInteger);
            return writer.getBytes().toInputStream().readAllBytes();
        }
    }

    private static ValuesWriter writer(SchemaElement element, Encoding encoding) {
        Type type = element.getType();
        int length = element.getType_length();
        return switch (encoding) {
            case PLAIN ->
                switch (type) {
                    case BOOLEAN -> new BooleanPlainValuesWriter();
                    case INT96 -> new FixedLenByteArrayPlainValuesWriter(12, SLAB, PAGE, HEAP);
                    case FIXED_LEN_BYTE_ARRAY -> new FixedLenByteArrayPlainValuesWriter(length, SLAB, PAGE, HEAP);
                    default -> new PlainValuesWriter(SLAB, PAGE, HEAP);
                };
            case RLE -> new RunLengthBitPackingHybridValuesWriter(1, SLAB, PAGE, HEAP);
            case DELTA_BINARY_PACKED ->
                type == Type.INT32
                        ? new DeltaBinaryPackingValuesWriterForInteger(SLAB, PAGE, HEAP)
                        : new DeltaBinaryPackingValuesWriterForLong(SLAB, PAGE, HEAP);
            case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthByteArrayValuesWriter(SLAB, PAGE, HEAP);
            case DELTA_BYTE_ARRAY -> new DeltaByteArrayWriter(SLAB, PAGE, HEAP);
            case BYTE_STREAM_SPLIT -> splitWriter(type, length);
            default -> throw new IllegalArgumentException(encoding.name());
        };
    }

    private static ValuesWriter splitWriter(Type type, int length) {
        return switch (type) {
            case INT32 -> new ByteStreamSplitValuesWriter.IntegerByteStreamSplitValuesWriter(SLAB, PAGE, HEAP);
            case INT64 -> new ByteStreamSplitValuesWriter.LongByteStreamSplitValuesWriter(SLAB, PAGE, HEAP);
            case FLOAT -> new ByteStreamSplitValuesWriter.FloatByteStreamSplitValuesWriter(SLAB, PAGE, HEAP);
            case DOUBLE -> new ByteStreamSplitValuesWriter.DoubleByteStreamSplitValuesWriter(SLAB, PAGE, HEAP);
            default ->
                new ByteStreamSplitValuesWriter.FixedLenByteArrayByteStreamSplitValuesWriter(length, SLAB, PAGE, HEAP);
        };
    }
}
