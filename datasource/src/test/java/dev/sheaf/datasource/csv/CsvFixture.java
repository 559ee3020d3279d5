package dev.sheaf.datasource.csv;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.ScannedRows;
import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.io.TempDir;

/**
 * Reads small files, in which {@code ¶} stands for a line feed, {@code ←} for a carriage return and {@code →} for a tab.
 * {@code §} starts another file of the same table. Options are null, or as {@code header=true skip=1}.
 */
abstract class CsvFixture {
    @TempDir
    Path folder;

    Table read(String text, String options) {
        String[] files =
                text.replace('¶', '\n').replace('←', '\r').replace('→', '\t').split("§", -1);
        return read(
                Arrays.stream(files)
                        .map(file -> file.getBytes(StandardCharsets.UTF_8))
                        .toList(),
                options);
    }

    Table read(List<byte[]> files, String options) {
        var paths = new ArrayList<String>();
        try {
            for (byte[] file : files) {
                paths.add(Files.write(folder.resolve("t" + paths.size() + ".csv"), file)
                        .toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var given = new HashMap<String, String>();
        for (String option : options == null ? new String[0] : options.split(" ", -1)) {
            String[] parts = option.split("=", 2);
            given.put(parts[0], parts[1]);
        }
        var budget = new MemoryBudget(1L << 30);
        return new CsvFormat(budget, new ColumnCache(budget))
                .open(FileSet.list(new LocalStorage(), paths), ReadOptions.ofText(given, List.of()));
    }

    /** As {@code id BIGINT, town VARCHAR}. */
    static String columns(Table table) {
        return table.fields().stream()
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining(", "));
    }

    /** As {@code 1|a / 2|NULL}. */
    static String rows(Table table) {
        return ScannedRows.of(table, Integer.MAX_VALUE).rows().stream()
                .map(row -> row.stream()
                        .map(value -> value.isNull() ? "NULL" : TextForms.format(value))
                        .collect(Collectors.joining("|")))
                .collect(Collectors.joining(" / "));
    }

    AbstractStringAssert<?> assertFails(String text, String options) {
        return assertThatThrownBy(() -> rows(read(text, options)))
                .isInstanceOf(SheafException.class)
                .message();
    }
}
