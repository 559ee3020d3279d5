package dev.sheaf.exec.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.impl.UnionMapWriter;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatchImportTest {
    private static final int ROWS = 3000;
    private static final ArrowType.Int INT32 = new ArrowType.Int(Integer.SIZE, true);
    private static final DictionaryEncoding ENCODING = new DictionaryEncoding(1, false, INT32);
    private static final FieldType ENCODED = new FieldType(true, INT32, ENCODING);

    private final MemoryBudget budget = new MemoryBudget(1 << 28);
    private final MemoryReservation memory = budget.reservation("Import");
    private final MemoryReservation buffers = budget.reservation("Arrow");
    private final BufferAllocator allocator = new LentAllocator(buffers);
    private final DictionaryProvider.MapDictionaryProvider dictionaries =
            new DictionaryProvider.MapDictionaryProvider();

    /** No test closes its vectors. */
    @AfterEach
    void theAllocatorFreesWhatIsLeft() {
        allocator.close();
        memory.close();
        assertThat(budget.used()).isZero();
    }

    private static boolean isNull(int row) {
        return row % 7 == 3;
    }

    private static byte[] text(int row) {
        return ("é" + "x".repeat(row % 20) + row).getBytes(UTF_8);
    }

    private static void fill(FieldVector vector, IntConsumer setter) {
        IntStream.range(0, ROWS).filter(row -> !isNull(row)).forEach(setter);
        vector.setValueCount(ROWS);
    }

    private static Selection every(int step, int end) {
        var rows = new Selection();
        int count = 0;
        for (int row = step - 1; row < end; row += step) {
            rows.rows()[count++] = row;
        }
        return rows.setCount(count);
    }

    private ArrowRows rowsOf(FieldVector vector) {
        return new ArrowRows(vector.getValueCount(), _ -> vector, dictionaries);
    }

    private List<dev.sheaf.exec.type.Field> fieldsOf(FieldVector vector) {
        return List.of(new dev.sheaf.exec.type.Field("c", ArrowTypes.type(vector.getField(), dictionaries)));
    }

    private Vector read(FieldVector vector, Selection rows) {
        return new BatchImport(fieldsOf(vector), memory).read(rowsOf(vector), 0, 0, rows);
    }

    private static List<String> texts(Vector column, Selection rows, DataType type) {
        return Arrays.stream(rows.rows(), 0, rows.count())
                .mapToObj(row -> column.get(row, type).toString().replace("'", ""))
                .toList();
    }

    /** Reads it in place, from a copy, and after an export, at several offsets and densities, all with one import. */
    private void assertReads(FieldVector vector, IntFunction<Object> expected) {
        var fields = fieldsOf(vector);
        DataType type = fields.getFirst().type();
        var columns = new BatchImport(fields, memory);
        var export = new BatchExport(fields, memory);
        ArrowCopy copy = ArrowCopy.of(rowsOf(vector), BitSet.valueOf(new long[] {1}), Long.MAX_VALUE, allocator);
        VectorSchemaRoot exported = VectorSchemaRoot.create(export.schema(), allocator);
        for (int from : new int[] {0, 13, ROWS - 500}) {
            for (int step : new int[] {1, 3, 37}) {
                Selection rows = every(step, Math.min(Batch.CAPACITY, ROWS - from));
                List<String> wanted = Arrays.stream(rows.rows(), 0, rows.count())
                        .mapToObj(row -> isNull(from + row)
                                ? "NULL"
                                : expected.apply(from + row).toString())
                        .toList();
                assertThat(texts(columns.read(rowsOf(vector), 0, from, rows), rows, type))
                        .isEqualTo(wanted);
                Vector copied = columns.read(copy.rows(), 0, from, rows);
                assertThat(texts(copied, rows, type)).isEqualTo(wanted);
                export.write(new Batch(new Vector[] {copied}, rows), exported);
                exported.getVector(0).validateFull();
                Batch back = columns.read(ArrowRows.of(exported, dictionaries), 0, rows.count());
                assertThat(texts(back.column(0), back.rows(), type)).isEqualTo(wanted);
            }
        }
    }

    @Test
    void numbers() {
        var shorts = new SmallIntVector("c", allocator);
        fill(shorts, row -> shorts.setSafe(row, -row));
        assertReads(shorts, row -> -row);
        var unsigned = new UInt4Vector("c", allocator);
        fill(unsigned, row -> unsigned.setSafe(row, ~row));
        assertReads(unsigned, row -> Integer.toUnsignedLong(~row));
        var floats = new Float4Vector("c", allocator);
        fill(floats, row -> floats.setSafe(row, row + 0.5f));
        assertReads(floats, row -> row + 0.5);
        var bits = new BitVector("c", allocator);
        fill(bits, row -> bits.setSafe(row, row % 5 == 0 ? 1 : 0));
        assertReads(bits, row -> row % 5 == 0);
        IntFunction<Object> amount = row -> BigDecimal.valueOf(-row).pow(row > 2600 ? 7 : 1);
        var decimals = new DecimalVector("c", allocator, 38, 0);
        fill(decimals, row -> decimals.setSafe(row, (BigDecimal) amount.apply(row)));
        assertReads(decimals, amount);
    }

    @Test
    void strings() {
        IntFunction<Object> expected = row -> new String(text(row), UTF_8);
        var plain = new VarCharVector("c", allocator);
        fill(plain, row -> plain.setSafe(row, text(row)));
        assertReads(plain, expected);
        var large = new LargeVarCharVector("c", allocator);
        fill(large, row -> large.setSafe(row, text(row)));
        assertReads(large, expected);
        var views = new ViewVarCharVector("c", allocator);
        fill(views, row -> views.setSafe(row, text(row)));
        assertReads(views, expected);
        var fixed = new FixedSizeBinaryVector("c", allocator, 4);
        fill(fixed, row -> fixed.setSafe(row, String.valueOf(1000 + row).getBytes(UTF_8)));
        assertReads(
                fixed,
                row -> Scalar.ofBytes(DataType.BLOB, String.valueOf(1000 + row).getBytes(UTF_8))
                        .toString()
                        .replace("'", ""));
    }

    private void setDictionary(int size, String prefix) {
        var entries = new VarCharVector("entries", allocator);
        IntStream.range(0, size).forEach(id -> entries.setSafe(id, (prefix + id).getBytes(UTF_8)));
        entries.setValueCount(size);
        dictionaries.put(new Dictionary(entries, ENCODING));
    }

    @Test
    void dictionariesStayEncodedAndMayBeReplaced() {
        var ids = new IntVector("c", ENCODED, allocator);
        fill(ids, row -> ids.setSafe(row, row % 5));
        setDictionary(5, "a");
        assertReads(ids, row -> "a" + row % 5);

        var columns = new BatchImport(fieldsOf(ids), memory);
        ArrowRows rows = rowsOf(ids);
        long generation = ((DictionaryVector) columns.read(rows, 0, 10).column(0)).generation();
        assertThat(generation).isNotEqualTo(DictionaryVector.TRANSIENT);
        assertThat(((DictionaryVector) columns.read(rows, 0, 100, every(37, 1000))).generation())
                .isEqualTo(generation);
        setDictionary(100 * ROWS, "b");
        assertThat(columns.read(rowsOf(ids), 1, 1).column(0).get(0, DataType.VARCHAR))
                .hasToString("'b1'");
        assertReads(ids, row -> "b" + row % 5);
    }

    @Test
    void nestedValues() {
        setDictionary(5, "a");
        Field struct = new Field(
                "c",
                FieldType.nullable(ArrowType.Struct.INSTANCE),
                List.of(new Field(
                        "tags",
                        FieldType.nullable(ArrowType.List.INSTANCE),
                        List.of(new Field("tag", ENCODED, null)))));
        var structs = (StructVector) struct.createVector(allocator);
        var lists = (ListVector) structs.getChild("tags");
        fill(structs, row -> {
            structs.setIndexDefined(row);
            int start = lists.startNewValue(row);
            ((IntVector) lists.getDataVector()).setSafe(start, row % 5);
            ((IntVector) lists.getDataVector()).setSafe(start + 1, 0);
            lists.endValue(row, 2);
        });
        assertReads(structs, row -> "[[a" + row % 5 + ", a0]]");
    }

    @Test
    void runs() {
        Field field = new Field(
                "c",
                FieldType.nullable(ArrowType.RunEndEncoded.INSTANCE),
                List.of(Field.notNullable("run_ends", INT32), Field.nullable("values", INT32)));
        var runs = (RunEndEncodedVector) field.createVector(allocator);
        int count = 0;
        for (int row = 0; row < ROWS; row++) {
            if (isNull(row) || isNull(row + 1) || row == ROWS - 1) {
                ((IntVector) runs.getRunEndsVector()).setSafe(count, row + 1);
                ((IntVector) runs.getValuesVector()).setSafe(count++, isNull(row) ? 0 : 1, (row + 3) / 7);
            }
        }
        runs.getRunEndsVector().setValueCount(count);
        runs.getValuesVector().setValueCount(count);
        runs.setValueCount(ROWS);
        assertReads(runs, row -> (row + 3) / 7);
    }

    @Test
    void aLoneNullIsFoundAtEveryBitOfItsByte() {
        var numbers = new IntVector("c", allocator);
        var columns = new BatchImport(fieldsOf(numbers), memory);
        for (int hole = 0; hole < 24; hole++) {
            IntStream.range(0, 24).forEach(row -> numbers.setSafe(row, row));
            numbers.setNull(hole);
            numbers.setValueCount(24);
            for (int from = 0; from < 12; from++) {
                for (int count = 1; count <= 12; count++) {
                    assertThat(columns.read(rowsOf(numbers), from, count)
                                    .column(0)
                                    .mayHaveNulls())
                            .isEqualTo(hole >= from && hole < from + count);
                }
            }
        }
    }

    @Test
    void onlyTheValuesThatAreReadAreChecked() {
        var names = new VarCharVector("c", allocator);
        fill(names, row -> names.setSafe(row, row == 99 ? new byte[] {(byte) 0xFF} : text(row)));
        assertThat(read(names, every(37, 2000)).get(36, DataType.VARCHAR).bytes())
                .isEqualTo(text(36));
        for (int step : new int[] {1, 50}) {
            assertThatThrownBy(() -> read(names, every(step, 2000))).hasMessageContaining("not valid UTF-8");
        }
    }

    @Test
    void offsetsAndIdsMustStayInBounds() {
        var names = new VarCharVector("c", allocator);
        fill(names, row -> names.setSafe(row, text(row)));
        var ids = new IntVector("c", ENCODED, allocator);
        fill(ids, row -> ids.setSafe(row, row == 99 ? 5 : 0));
        setDictionary(5, "a");
        for (int step : new int[] {1, 50}) {
            Selection rows = every(step, 2000);
            for (int offset : new int[] {-1, 0, Integer.MAX_VALUE}) {
                names.getOffsetBuffer().setInt(100L * Integer.BYTES, offset);
                assertThatThrownBy(() -> read(names, rows)).isInstanceOf(IndexOutOfBoundsException.class);
            }
            assertThatThrownBy(() -> read(ids, rows)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void aVectorThatOutlivesItsAllocatorRefusesAccess() {
        var numbers = new IntVector("c", allocator);
        fill(numbers, row -> numbers.setSafe(row, row));
        allocator.close();
        assertThatThrownBy(() -> numbers.get(0)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void refusesAMapWithARepeatedKey() {
        MapVector maps = MapVector.empty("m", allocator, false);
        UnionMapWriter writer = maps.getWriter();
        writer.startMap();
        for (int key : new int[] {1, 2, 1}) {
            writer.startEntry();
            writer.key().integer().writeInt(key);
            writer.value().integer().writeInt(0);
            writer.endEntry();
        }
        writer.endMap();
        maps.setValueCount(1);

        assertThatThrownBy(() -> read(maps, Selection.first(1))).hasMessageContainingAll("'m'", "repeated key");
    }
}
