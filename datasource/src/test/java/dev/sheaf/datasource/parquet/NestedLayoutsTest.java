package dev.sheaf.datasource.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Layouts that today's writers no longer produce, written level by level. A leaf's entries are spelled as two digits,
 * the repetition and the definition level, with {@code /} between pages and {@code ;} between leaves. Each leaf's values
 * count from 1.
 */
class NestedLayoutsTest {
    private static final String LIST = "optional group a (LIST) { repeated group list { optional int32 element; } }";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            repeated int32 a; | 01 11 00 | INTEGER[] | [1, 2], []
            optional group a (LIST) { repeated int32 x; } | 02 12 00 | INTEGER[] | [1, 2], null
            optional group a (LIST) { repeated group bag { required int32 x; } } | 02 12 01 | INTEGER[] | [1, 2], []
            optional group a (LIST) { repeated group array { required int32 x; } } | 02 01 | STRUCT(x INTEGER)[] | [{x=1}], []
            optional group a (LIST) { repeated group a_tuple { optional int32 x; } } | 02 03 | STRUCT(x INTEGER)[] | [{x=null}], [{x=1}]
            required group a (LIST) { repeated group e { required int32 x; optional int32 y; } } | 01 00;01 00 | STRUCT(x INTEGER, y INTEGER)[] | [{x=1, y=null}], []
            required group a (LIST) { repeated group array (LIST) { repeated int32 array; } } | 02 22 11 00 | INTEGER[][] | [[1, 2], []], []
            optional group a { repeated int32 x; } | 01 00 | STRUCT(x INTEGER[]) | {x=[]}, null
            optional group a (MAP_KEY_VALUE) { repeated group m { required int32 k; optional int32 v; } } | 02 12 01;02 13 01 | MAP(INTEGER, INTEGER) | {1=null, 2=1}, {}
            optional group a (MAP) { repeated group key_value { required int32 key; } } | 02 12 00 | INTEGER[] | [1, 2], null
            """)
    void readsEachLayout(String schema, String levels, String type, String rows) throws IOException {
        Path file = write(schema, levels, Encoding.RLE);

        assertThat(TestScan.open(file).fields()).extracting(Field::type).hasToString("[" + type + "]");
        assertThat(TestScan.ofAllFields(file).run()).hasToString("[[" + rows + "]]");
    }

    @ParameterizedTest
    @EnumSource(names = {"RLE", "BIT_PACKED"})
    void aRowMaySpanPages(Encoding encoding) throws IOException {
        Path file = write(LIST, "03 12/13/13 01 00 02/13", encoding);

        assertThat(TestScan.ofAllFields(file).run()).hasToString("[[[1, null, 2, 3], [], null, [null, 4]]]");
    }

    @Test
    void levelsThatDoNotStartARowAreRefused() throws IOException {
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(TestScan.ofAllFields(write(LIST, "13 03", Encoding.RLE))::run)
                .withMessageContainingAll("nested.parquet", "column 'a'", "repetition levels");
    }

    /** Both keys are structs whose one field is NULL. */
    @Test
    void aRepeatedKeyIsRefused() throws IOException {
        Path file = write(
                "required group a (MAP) { repeated group key_value { required group key { optional int32 x; } required int32 value; } }",
                "01 11;01 11",
                Encoding.RLE);

        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(TestScan.ofAllFields(file)::run)
                .withMessageContainingAll("column 'a'", "repeated key");
    }

    @Test
    void leavesThatDisagreeAreRefused() throws IOException {
        Path file = write("repeated group a { required int32 x; required int32 y; }", "01 11;01", Encoding.RLE);

        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(TestScan.ofAllFields(file)::run)
                .withMessageContainingAll("column 'a'", "ends before its rows do");
    }

    @Test
    void aColumnWithoutASqlTypeIsRefusedAndTheOthersAreRead() throws IOException {
        String schema =
                "required group a { required int32 x; required fixed_len_byte_array(20) wide (DECIMAL(45,0)); }";
        ParquetTable table = TestScan.open(write(schema + " required int32 b;", "00;00;00", Encoding.RLE));

        assertThat(new TestScan(table, 1).run()).containsExactly(List.of(1));
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(new TestScan(table, 0)::run)
                .withMessageContainingAll("column 'a.wide'", "DECIMAL(45,0)");
    }

    private Path write(String columns, String levels, Encoding encoding) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + columns + " }");
        String[] leaves = levels.split(";", -1);
        Path path = folder.resolve("nested.parquet");
        try (var file = new ParquetFileWriter(
                new LocalOutputFile(path),
                schema,
                ParquetFileWriter.Mode.CREATE,
                Long.MAX_VALUE,
                0,
                null,
                ParquetProperties.builder().build())) {
            file.start();
            file.startBlock(rowCount(entries(leaves[0])));
            for (int leaf = 0; leaf < leaves.length; leaf++) {
                writeChunk(file, schema.getColumns().get(leaf), leaves[leaf], encoding);
            }
            file.endBlock();
            file.end(Map.of());
        }
        return path;
    }

    private static void writeChunk(ParquetFileWriter file, ColumnDescriptor leaf, String levels, Encoding encoding)
            throws IOException {
        file.startColumn(leaf, entries(levels).size(), CompressionCodecName.UNCOMPRESSED);
        int value = 0;
        for (String page : levels.split("/", -1)) {
            List<String> entries = entries(page);
            var parts = new ArrayList<BytesInput>();
            parts.add(encode(entries, 0, leaf.getMaxRepetitionLevel(), encoding));
            parts.add(encode(entries, 1, leaf.getMaxDefinitionLevel(), encoding));
            for (String entry : entries) {
                if (entry.charAt(1) - '0' == leaf.getMaxDefinitionLevel()) {
                    parts.add(BytesInput.fromInt(++value));
                }
            }
            BytesInput body = BytesInput.concat(parts);
            file.writeDataPage(
                    entries.size(),
                    (int) body.size(),
                    body,
                    Statistics.createStats(leaf.getPrimitiveType()),
                    rowCount(entries),
                    encoding,
                    encoding,
                    Encoding.PLAIN);
        }
        file.endColumn();
    }

    private static BytesInput encode(List<String> entries, int digit, int max, Encoding encoding) throws IOException {
        if (max == 0) {
            return BytesInput.empty();
        }
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(max);
        try (ValuesWriter levels = encoding == Encoding.RLE
                ? new RunLengthBitPackingHybridValuesWriter(width, 64, 64, new HeapByteBufferAllocator())
                : new ByteBitPackingValuesWriter(max, Packer.BIG_ENDIAN)) {
            entries.forEach(entry -> levels.writeInteger(entry.charAt(digit) - '0'));
            var bytes = new ByteArrayOutputStream();
            levels.getBytes().writeAllTo(bytes);
            return BytesInput.from(bytes.toByteArray());
        }
    }

    private static List<String> entries(String levels) {
        return List.of(levels.split("[ /]", -1));
    }

    private static long rowCount(List<String> entries) {
        return entries.stream().filter(entry -> entry.startsWith("0")).count();
    }
}
