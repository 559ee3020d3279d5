package dev.sheaf.tpch;

import dev.sheaf.Session;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;

/**
 * The eight TPC-H tables at one scale factor, as one Parquet file each. A file appears only when it is whole, so an
 * interrupted generation goes on where it stopped.
 */
public final class TpchData {
    private final BigDecimal scaleFactor;
    private final Path folder;

    /** The files go in a subfolder of {@code root} such as {@code tpch-sf0.01}, so scale factors never mix. */
    public TpchData(Path root, BigDecimal scaleFactor) {
        if (scaleFactor.compareTo(TpchAnswers.SCALE_FACTOR) < 0) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The scale factor must be at least " + TpchAnswers.SCALE_FACTOR + ", not " + scaleFactor);
        }
        this.scaleFactor = scaleFactor;
        this.folder = root.resolve("tpch-sf" + scaleFactor.stripTrailingZeros().toPlainString());
    }

    public Path folder() {
        return folder;
    }

    public boolean isComplete() {
        return missingTables().isEmpty();
    }

    /** Writes the missing tables, several at once. {@code progress} hears the share that is done, from any thread. */
    public void generate(DoubleConsumer progress) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw FileErrors.of("Cannot create the folder " + folder, e);
        }
        List<TpchTable<?>> missing = missingTables();
        double expectedRows = missing.stream().mapToDouble(this::expectedRows).sum();
        var written = new AtomicLong();
        IntConsumer count = rows -> progress.accept(Math.min(1, (double) written.addAndGet(rows) / expectedRows));
        missing.parallelStream()
                .forEach(table -> GeneratedTableWriter.write(table, scaleFactor.doubleValue(), file(table), count));
        progress.accept(1);
    }

    public void registerIn(Session session) {
        TpchTable.getTables().forEach(table -> session.register(table.getTableName(), file(table)));
    }

    private List<TpchTable<?>> missingTables() {
        return TpchTable.getTables().stream()
                .filter(table -> !Files.exists(file(table)))
                .toList();
    }

    private Path file(TpchTable<?> table) {
        return folder.resolve(table.getTableName() + ".parquet");
    }

    private double expectedRows(TpchTable<?> table) {
        double scale = scaleFactor.doubleValue();
        return switch (table.getTableName()) {
            case "lineitem" -> 6_000_000 * scale;
            case "orders" -> 1_500_000 * scale;
            case "partsupp" -> 800_000 * scale;
            case "part" -> 200_000 * scale;
            case "customer" -> 150_000 * scale;
            case "supplier" -> 10_000 * scale;
            case "nation" -> 25;
            default -> 5;
        };
    }
}
