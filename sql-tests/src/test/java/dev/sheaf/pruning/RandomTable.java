package dev.sheaf.pruning;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import dev.sheaf.datasource.parquet.write.ParquetWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.storage.PendingFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/**
 * Writes a folder of Parquet files that tempt a scan to skip too much. Values drift, so that bounds are narrow, but with
 * outliers, NaNs and runs of NULLs. Files differ in layout, columns and types, and lose some of their statistics.
 */
final class RandomTable {
    /** Every column but {@code id} takes values for the levels from minus this to this. */
    static final int LEVELS = 40;

    private static final int TAIL_BYTES = 8;

    private final Random random;
    private long nextId;

    RandomTable(Random random) {
        this.random = random;
    }

    void writeTo(Path folder) throws IOException {
        int files = 1 + random.nextInt(3);
        for (int i = 0; i < files; i++) {
            Path file = folder.resolve(i + ".parquet");
            write(file, fields(i == 0));
            dropStatistics(file);
        }
    }

    private List<Field> fields(boolean complete) {
        List<Field> fields = new ArrayList<>(List.of(
                new Field("a", random.nextBoolean() ? DataType.INTEGER : DataType.BIGINT),
                new Field("b", random.nextBoolean() ? DataType.SMALLINT : DataType.INTEGER),
                new Field("x", random.nextBoolean() ? DataType.REAL : DataType.DOUBLE),
                new Field("d", random.nextBoolean() ? DataType.decimal(6, 1) : DataType.decimal(24, 2)),
                new Field("s", DataType.VARCHAR),
                new Field("day", DataType.DATE)));
        Collections.shuffle(fields, random);
        if (!complete && random.nextBoolean()) {
            fields.removeLast();
        }
        fields.addFirst(new Field("id", DataType.BIGINT));
        return fields;
    }

    private void write(Path file, List<Field> fields) {
        int rows = 1 + random.nextInt(Batch.CAPACITY);
        MemoryReservation memory = MemoryReservation.unbudgeted();
        FlatVector[] columns =
                FlatVector.allocate(fields.stream().map(Field::type).toList(), memory);
        for (int row = 0; row < rows; row++) {
            columns[0].set(row, Scalar.ofLong(DataType.BIGINT, nextId++));
        }
        for (int i = 1; i < columns.length; i++) {
            fill(columns[i], fields.get(i).type(), rows);
        }
        Map<String, String> options = Map.of(
                "row_group_size", String.valueOf(20 + random.nextInt(500)),
                "page_rows", String.valueOf(1 + random.nextInt(120)),
                "page_size", String.valueOf(64 << random.nextInt(6)),
                "bloom_filter_columns",
                        fields.stream()
                                .map(Field::name)
                                .filter(_ -> random.nextBoolean())
                                .collect(Collectors.joining(",")));
        try (ParquetWriter writer = ParquetWriter.create(new PendingFile(file), fields, options, memory)) {
            writer.write(new Batch(columns, Selection.first(rows)));
            writer.finish();
        }
    }

    private void fill(FlatVector column, DataType type, int rows) {
        int row = 0;
        while (row < rows) {
            int centre = random.nextInt(-LEVELS + 5, LEVELS - 5);
            int spread = random.nextInt(6);
            double nullShare = List.of(0.0, 0.0, 0.0, 0.05, 1.0).get(random.nextInt(5));
            for (int end = Math.min(rows, row + 1 + random.nextInt(400)); row < end; row++) {
                int level = random.nextInt(300) == 0
                        ? random.nextInt(-LEVELS, LEVELS + 1)
                        : centre + random.nextInt(-spread, spread + 1);
                column.set(row, random.nextDouble() < nullShare ? Scalar.nullOf(type) : value(type, level));
            }
        }
    }

    private Scalar value(DataType type, int level) {
        return switch (type.kind()) {
            case VARCHAR -> Scalar.ofText(text(level));
            case DECIMAL ->
                Scalar.ofUnscaled(
                        type,
                        BigDecimal.valueOf(5L * level, 1).setScale(type.scale()).unscaledValue());
            case REAL, DOUBLE -> {
                double number = level == 0 && random.nextBoolean() ? -0.0 : level / 2.0;
                yield Scalar.ofDouble(type, random.nextInt(400) == 0 ? Double.NaN : number);
            }
            default -> Scalar.ofLong(type, level);
        };
    }

    /** Some are longer than a page index keeps, and some sort differently as signed bytes. */
    static String text(int level) {
        return (level > LEVELS / 2 ? "é" : "k") + (LEVELS + level + 100) + (level % 3 == 0 ? "z".repeat(70) : "");
    }

    private void dropStatistics(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = LittleEndian.getInt(bytes, bytes.length - TAIL_BYTES);
        int start = bytes.length - TAIL_BYTES - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        for (RowGroup group : footer.getRow_groups()) {
            group.getColumns().forEach(this::dropStatistics);
        }
        var rewritten = new ByteArrayOutputStream();
        rewritten.write(bytes, 0, start);
        Util.writeFileMetaData(footer, rewritten);
        LittleEndian.putInt(bytes, bytes.length - TAIL_BYTES, rewritten.size() - start);
        rewritten.write(bytes, bytes.length - TAIL_BYTES, TAIL_BYTES);
        Files.write(file, rewritten.toByteArray());
    }

    private void dropStatistics(ColumnChunk chunk) {
        Statistics statistics =
                Objects.requireNonNullElseGet(chunk.getMeta_data().getStatistics(), Statistics::new);
        switch (random.nextInt(20)) {
            case 0 -> chunk.getMeta_data().unsetStatistics();
            case 1 -> statistics.unsetNull_count();
            case 2 -> statistics.unsetMin_value();
            case 3 -> statistics.unsetMax_value();
            case 4 -> chunk.unsetColumn_index_offset();
            case 5 -> chunk.unsetOffset_index_offset();
            case 6 -> chunk.setColumn_index_length(chunk.getColumn_index_length() / 2);
            case 7, 8, 9, 10 -> statistics.unsetNan_count();
            default -> {}
        }
    }
}
