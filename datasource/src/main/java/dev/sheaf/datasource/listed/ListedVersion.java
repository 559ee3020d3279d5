package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.parquet.ParquetTable;
import dev.sheaf.datasource.parquet.meta.DeletedRows;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The files of one version of a table, and the way from some of them to a Parquet table that can be scanned.
 *
 * @param key equal for versions that have the same rows, and may be read by the same sessions
 */
record ListedVersion(ListedTables tables, String name, Object key, FileIndex files) {
    private record Opening(Object version, List<ListedField> columns, List<Integer> numbers, List<StoredFile> files) {}

    private record Opened(ParquetTable table, long heapBytes) {}

    /** Reads the footers and the deleted rows of {@code chosen}, unless the same files were opened before. */
    ParquetTable open(List<FileIndex.Entry> chosen, ListedColumns columns) {
        var opening = new Opening(
                key,
                columns.columns(),
                chosen.stream().map(FileIndex.Entry::number).toList(),
                chosen.stream().map(entry -> entry.file().locate()).toList());
        ParquetTable table = tables.cached(opening, () -> open(chosen, opening), Opened::heapBytes)
                .table();
        return columns.firstPart() == ListedColumns.WHOLE ? table : table.withStructFields(columns.firstPart());
    }

    private Opened open(List<FileIndex.Entry> chosen, Opening opening) {
        var size = new MetadataSize.OfTable();
        List<ListedField> columns = opening.columns();
        // Most files of a table share one schema, which is then matched once.
        var matches = new IdentityHashMap<List<FileColumn>, Map<Integer, FileColumn>>();
        var opened = new ArrayList<TableFile>();
        for (Footer footer : tables.parquet().footers(opening.files(), size)) {
            Checkpoint.tick();
            FileIndex.Entry entry = chosen.get(opened.size());
            long listedRows = entry.file().rowCount();
            if (listedRows != ListedRows.UNCOUNTED && listedRows != footer.rowCount()) {
                throw footer.file().error("it has " + footer.rowCount() + " rows, but its table lists " + listedRows);
            }
            Map<Integer, FileColumn> stored =
                    matches.computeIfAbsent(footer.columns(), _ -> ColumnMatch.of(columns, footer));
            BitSet deleted = entry.file().deletedRows();
            size.add(footer.file(), deleted.length() / Byte.SIZE, stored, 0);
            opened.add(new TableFile(footer, withUnstored(stored, entry, columns), DeletedRows.of(deleted, footer)));
        }
        var layout = new TableLayout(columns.stream().map(ListedField::field).toList(), List.copyOf(opened), false);
        return new Opened(tables.parquet().table(name, layout), size.bytes());
    }

    private static Map<Integer, FileColumn> withUnstored(
            Map<Integer, FileColumn> stored, FileIndex.Entry entry, List<ListedField> columns) {
        var own = new HashMap<Integer, FileColumn>();
        for (int field = 0; field < columns.size(); field++) {
            ListedField column = columns.get(field);
            Scalar value = column.type().equals(DataType.NULL)
                    ? Scalar.nullOf(DataType.NULL)
                    : entry.file().constant(column);
            if (column.equals(ListedField.ROW_ID)) {
                own.put(field, new FileColumn.RowIds(column.name(), ListedTable.firstRowId(entry.number())));
            } else if (value != null) {
                own.put(field, new FileColumn.Constant(column.name(), column.fromLogged(value)));
            }
        }
        if (own.isEmpty()) {
            return stored;
        }
        stored.forEach(own::putIfAbsent);
        return own;
    }
}
