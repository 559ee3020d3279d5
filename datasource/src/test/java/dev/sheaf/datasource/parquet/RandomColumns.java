package dev.sheaf.datasource.parquet;

import static org.apache.parquet.format.Encoding.BYTE_STREAM_SPLIT;
import static org.apache.parquet.format.Encoding.DELTA_BINARY_PACKED;
import static org.apache.parquet.format.Encoding.DELTA_BYTE_ARRAY;
import static org.apache.parquet.format.Encoding.DELTA_LENGTH_BYTE_ARRAY;
import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/** A seeded column for every pair of a physical type and an encoding, with varied NULLs and numbers of values. */
final class RandomColumns {
    private static final int[] CARDINALITIES = {1, 2, 7, 40, 300, 100_000};

    private final Random random;
    private final int rows;
    private final List<TestColumn> columns = new ArrayList<>();

    private RandomColumns(long seed, int rows) {
        random = new Random(seed);
        this.rows = rows;
    }

    static TestColumn[] generate(long seed, int rows) {
        var generator = new RandomColumns(seed, rows);
        generator.addAll();
        return generator.columns.toArray(TestColumn[]::new);
    }

    private void addAll() {
        Encoding[] integers = {PLAIN, RLE_DICTIONARY, DELTA_BINARY_PACKED, BYTE_STREAM_SPLIT};
        Encoding[] floats = {PLAIN, RLE_DICTIONARY, BYTE_STREAM_SPLIT};
        Encoding[] variable = {PLAIN, RLE_DICTIONARY, DELTA_LENGTH_BYTE_ARRAY, DELTA_BYTE_ARRAY};
        Encoding[] fixed = {PLAIN, RLE_DICTIONARY, DELTA_BYTE_ARRAY, BYTE_STREAM_SPLIT};
        add(of(Type.BOOLEAN), random::nextBoolean, PLAIN, RLE);
        add(of(Type.INT32), () -> random.nextInt() >> random.nextInt(32), integers);
        add(of(Type.INT64), () -> random.nextLong() >> random.nextInt(64), integers);
        add(of(Type.FLOAT), () -> Float.intBitsToFloat(random.nextInt()), floats);
        add(of(Type.DOUBLE), () -> Double.longBitsToDouble(random.nextLong()), floats);
        add(of(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8), this::text, variable);
        add(of(Type.FIXED_LEN_BYTE_ARRAY).setType_length(5), () -> bytes(5), fixed);
        add(decimal(Type.BYTE_ARRAY, 38), () -> bytes(1 + random.nextInt(15)), variable);
        add(decimal(Type.FIXED_LEN_BYTE_ARRAY, 26).setType_length(11), () -> bytes(11), fixed);
    }

    private static SchemaElement of(Type type) {
        return TestColumn.optional("column", type);
    }

    private static SchemaElement decimal(Type type, int precision) {
        return of(type).setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(precision)
                .setScale(3);
    }

    private void add(SchemaElement element, Supplier<Object> value, Encoding... encodings) {
        for (Encoding encoding : encodings) {
            addColumn(element, List.of(encoding), value);
            if (encoding == RLE_DICTIONARY) {
                addColumn(element, List.of(RLE_DICTIONARY, RLE_DICTIONARY, PLAIN), value);
            }
        }
    }

    private void addColumn(SchemaElement template, List<Encoding> encodings, Supplier<Object> value) {
        SchemaElement element = template.deepCopy().setName(template.getType() + "_" + encodings + columns.size());
        int pattern = random.nextInt(7);
        IntPredicate isNull = switch (pattern) {
            case 0, 1 -> _ -> false;
            case 2 -> _ -> random.nextBoolean();
            case 3 -> _ -> random.nextInt(500) == 0;
            case 4 -> _ -> random.nextInt(50) != 0;
            case 5 -> row -> row / 777 % 2 == 0;
            default -> row -> row < rows - 3;
        };
        if (pattern == 0) {
            element.setRepetition_type(FieldRepetitionType.REQUIRED);
        }
        int cardinality = CARDINALITIES[random.nextInt(CARDINALITIES.length)];
        var domain = new HashMap<Integer, Object>();
        var values = new ArrayList<Object>();
        int entry = 0;
        for (int row = 0; row < rows; row++) {
            // Stretches of repeats give both kinds of run.
            entry = row / 100 % 3 == 0 && random.nextInt(20) != 0 ? entry : random.nextInt(cardinality);
            values.add(isNull.test(row) ? null : domain.computeIfAbsent(entry, _ -> value.get()));
        }
        columns.add(new TestColumn(element, encodings, values));
    }

    private Binary text() {
        return Binary.fromString("né".repeat(random.nextInt(9)) + (random.nextInt(8) == 0 ? "" : random.nextInt()));
    }

    private Binary bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        // Leading sign bytes keep a decimal within its precision, and some within 64 bits.
        Arrays.fill(bytes, 0, random.nextInt(length) + 1, (byte) -random.nextInt(2));
        return Binary.fromConstantByteArray(bytes);
    }
}
