package dev.sheaf.datasource.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.dataset.file.FileFormat;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.NativeMemoryPool;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.dataset.scanner.Scanner;
import org.apache.arrow.dataset.source.Dataset;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.Text;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every encoding of every physical type, read whole and through selections, against Arrow's C++ reader. */
class DecoderAgainstArrowTest {
    private static final int ROWS = 9000;

    private static final List<LongPredicate> SELECTIONS = List.of(
            _ -> true,
            row -> scramble(row) % 10 != 0,
            row -> scramble(row) % 5 == 0,
            row -> scramble(row) % 700 == 0,
            row -> row / 1500 % 3 == 1,
            row -> row == ROWS - 1);

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}, version 2: {1}, {2} rows a page")
    @CsvSource({
        "UNCOMPRESSED, false, 13, 1", "UNCOMPRESSED, true, 2048, 2", "SNAPPY, false, 9000, 3", "SNAPPY, true, 700, 4",
        "ZSTD, false, 2500, 5", "ZSTD, true, 129, 6", "GZIP, false, 1000, 7", "GZIP, true, 3000, 8",
        "LZ4_RAW, false, 333, 9", "LZ4_RAW, true, 4097, 10", "LZ4, false, 1500, 11", "LZ4, true, 1500, 12"
    })
    void readsWhatArrowReads(CompressionCodec codec, boolean version2, int pageRows, int seed) throws Exception {
        var file = new TestFile();
        file.codec = codec;
        file.version2 = version2;
        file.framesLz4 = !version2;
        file.pageRows = pageRows;
        file.checksums = seed % 3 == 0;
        file.groupRows = 6500;
        TestColumn[] columns = RandomColumns.generate(seed, ROWS);
        Path path = file.write(folder.resolve("random.parquet"), columns);

        assertEverySelectionGives(readWithArrow(path), path, columns);
    }

    /** Arrow reads these levels in another bit order than the format states, so it reads a twin that uses runs. */
    @Test
    void readsBitPackedLevels() throws Exception {
        TestColumn[] columns = RandomColumns.generate(13, ROWS);
        var file = new TestFile();
        file.pageRows = 1003;
        List<List<Object>> expected = readWithArrow(file.write(folder.resolve("runs.parquet"), columns));
        file.bitPackedLevels = true;

        assertEverySelectionGives(expected, file.write(folder.resolve("bits.parquet"), columns), columns);
    }

    private static void assertEverySelectionGives(List<List<Object>> expected, Path path, TestColumn[] columns) {
        for (LongPredicate selection : SELECTIONS) {
            TestScan scan = TestScan.ofAllFields(path);
            scan.wanted = selection;
            List<List<Object>> actual = scan.run();
            for (int column = 0; column < columns.length; column++) {
                List<Object> selected = IntStream.range(0, ROWS)
                        .filter(selection::test)
                        .mapToObj(expected.get(column)::get)
                        .toList();
                assertThat(actual.get(column))
                        .as(columns[column].element().getName())
                        .isEqualTo(selected);
            }
        }
    }

    private static long scramble(long row) {
        return (row * 0x9E3779B97F4A7C15L) >>> 33;
    }

    private static List<List<Object>> readWithArrow(Path path) throws Exception {
        var columns = new ArrayList<List<Object>>();
        try (var allocator = new RootAllocator();
                var factory = new FileSystemDatasetFactory(
                        allocator,
                        NativeMemoryPool.getDefault(),
                        FileFormat.PARQUET,
                        path.toUri().toString());
                Dataset dataset = factory.finish();
                Scanner scanner = dataset.newScan(new ScanOptions(ROWS));
                ArrowReader reader = scanner.scanBatches()) {
            List<FieldVector> vectors = reader.getVectorSchemaRoot().getFieldVectors();
            vectors.forEach(_ -> columns.add(new ArrayList<>()));
            while (reader.loadNextBatch()) {
                for (int column = 0; column < vectors.size(); column++) {
                    for (int row = 0; row < vectors.get(column).getValueCount(); row++) {
                        columns.get(column).add(comparable(vectors.get(column).getObject(row)));
                    }
                }
            }
        }
        return columns;
    }

    private static Object comparable(Object value) {
        return switch (value) {
            case Text text -> text.toString();
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case null, default -> value;
        };
    }
}
