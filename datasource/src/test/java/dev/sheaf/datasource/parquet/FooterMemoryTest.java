package dev.sheaf.datasource.parquet;

import static dev.sheaf.datasource.parquet.TestColumn.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterMemoryTest {
    private static final int FILES = 40;
    private static final int COLUMNS = 100;
    private static final int ROWS = 10;

    private final MemoryBudget budget = new MemoryBudget(1 << 30);
    private final ParquetFormat format = new ParquetFormat(new LocalStorage(), budget, new ColumnCache(budget));

    @TempDir
    Path folder;

    @BeforeEach
    void writeWideFiles() throws IOException {
        TestColumn[] columns = IntStream.range(0, COLUMNS)
                .mapToObj(column -> TestColumn.generated(
                        optional("c" + column, Type.INT32), Encoding.PLAIN, ROWS, row -> column + row))
                .toArray(TestColumn[]::new);
        var file = new TestFile();
        file.groupRows = 2;
        Path first = file.write(folder.resolve("0.parquet"), columns);
        for (int i = 1; i < FILES; i++) {
            Files.copy(first, folder.resolve(i + ".parquet"));
        }
    }

    @Test
    void filesShareOneSchema() {
        List<TableFile> files = TestScan.open(format, folder).layout().files();
        assertThat(files.getLast().footer().columns())
                .isSameAs(files.getFirst().footer().columns());
    }

    @Test
    void theFirstFaultyFileIsTheOneNamed() throws IOException {
        for (int i = 21; i < 30; i++) {
            Files.writeString(folder.resolve(i + ".parquet"), "no more than some text");
        }
        assertThatThrownBy(() -> TestScan.open(format, folder))
                .isInstanceOf(SheafException.class)
                .hasMessageContaining("21.parquet");
    }

    @Test
    void aTableOutlivesTheEvictionOfItsFooters() {
        ParquetTable table = TestScan.open(format, folder);
        assertThat(budget.cached()).isGreaterThan(20L * FILES * COLUMNS * ROWS / 2);
        budget.setLimit(1);
        assertThat(budget.cached()).isZero();
        assertThat(table.statistics(7).nullFraction()).isZero();
        List<Object> values = new TestScan(table, 7).run().getFirst();
        assertThat(values).hasSize(FILES * ROWS).startsWith(7, 8, 9).endsWith(15, 16);
    }
}
