package dev.sheaf.iceberg.commit;

import dev.sheaf.datasource.text.Span;
import dev.sheaf.iceberg.read.IcebergFile;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFiles;
import java.io.File;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The data files of one version of a table. A key is the file's name, which outlasts a move, and a mark of its deleted rows. */
final class KeyedFiles implements TableFiles {
    private final StoredTable table;
    private final Map<String, IcebergFile> byKey = new LinkedHashMap<>();

    KeyedFiles(StoredTable table) {
        this.table = table;
        table.files().forEach(file -> byKey.put(keyOf(file), file));
    }

    private static String keyOf(IcebergFile file) {
        String location = FileChanges.locationOf(file);
        BitSet deleted = file.deletedRows();
        return location.substring(location.lastIndexOf('/') + 1)
                + (deleted.isEmpty() ? "" : ":" + deleted.cardinality() + ":" + deleted.hashCode());
    }

    @Override
    public List<File> list(int timeField) {
        int id = table.metadata().schema().columns().get(timeField).fieldId();
        return byKey.entrySet().stream()
                .map(each -> new File(
                        each.getKey(),
                        boundsOf(each.getValue().dataFile(), id),
                        !each.getValue().deletedRows().isEmpty()))
                .toList();
    }

    private static @Nullable Span boundsOf(DataFile file, int id) {
        Long min = bound(file.lowerBounds(), id);
        Long max = bound(file.upperBounds(), id);
        return min == null || max == null ? null : new Span(min, max);
    }

    /** A timestamp's bound is stored as a long's is. */
    private static @Nullable Long bound(@Nullable Map<Integer, ByteBuffer> bounds, int id) {
        return bounds == null ? null : Conversions.fromByteBuffer(Types.LongType.get(), bounds.get(id));
    }

    @Override
    public boolean mayLackRowsOf(TableFiles earlier) {
        long from = ((KeyedFiles) earlier).table.metadata().lastSequenceNumber();
        long harmless = table.metadata().snapshots().stream()
                .filter(snapshot -> snapshot.sequenceNumber() > from)
                .filter(snapshot -> DataOperations.APPEND.equals(snapshot.operation())
                        || DataOperations.REPLACE.equals(snapshot.operation()))
                .count();
        return harmless != table.metadata().lastSequenceNumber() - from;
    }

    @Override
    public Table rowsOf(Collection<String> keys) {
        return table.rowsOf(filesOf(keys));
    }

    List<IcebergFile> filesOf(Collection<String> keys) {
        return keys.stream().map(key -> Objects.requireNonNull(byKey.get(key))).toList();
    }
}
