package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.BareFile;
import dev.sheaf.datasource.listed.DeletedPositions;
import dev.sheaf.datasource.listed.FileGroup;
import dev.sheaf.datasource.listed.ListedField;
import dev.sheaf.datasource.listed.ListedFile;
import dev.sheaf.datasource.listed.RowByRow;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Turns every kind of delete file into the positions of a data file's deleted rows. For deletes by equality that takes
 * one pass over the key columns, after which the file is scanned as fast as any other.
 */
final class DeleteReader {
    private static final BitSet NONE = new BitSet();

    /** About what a set of keys takes on the heap for each value, besides its text. */
    private static final long VALUE_BYTES = 120;

    private static final List<ListedField> PATH_AND_POSITION =
            List.of(metadataColumn(MetadataColumns.DELETE_FILE_PATH), metadataColumn(MetadataColumns.DELETE_FILE_POS));

    /** One Puffin file holds many deletion vectors, each at its {@code offset}. */
    record Identity(String location, @Nullable Long offset) {}

    private record KeysOf(Identity delete, List<ListedField> columns) {}

    private final IcebergReader reader;

    DeleteReader(IcebergReader reader) {
        this.reader = reader;
    }

    private static ListedField metadataColumn(NestedField field) {
        return ListedField.of(
                field.name(), IcebergTypes.typeOf(field), field.fieldId(), List.of(field.name()), List.of());
    }

    Identity identity(DeleteFile delete) {
        return new Identity(reader.resolve(delete.location()), delete.contentOffset());
    }

    BitSet rowsDeletedIn(IcebergFile file) {
        return file.deleteFiles().isEmpty()
                ? NONE
                : reader.tables().cached(file.identity(), () -> read(file), rows -> rows.size() / Byte.SIZE);
    }

    private BitSet read(IcebergFile file) {
        var deleted = new DeletedPositions(reader.resolve(file.dataFile().location()), file.rowCount());
        var byKeyFields = new LinkedHashMap<List<Integer>, List<DeleteFile>>();
        for (DeleteFile delete : file.deleteFiles()) {
            if (DeleteIndex.isByEquality(delete)) {
                byKeyFields
                        .computeIfAbsent(delete.equalityFieldIds(), _ -> new ArrayList<>())
                        .add(delete);
            } else if (ContentFileUtil.isDV(delete)) {
                vector(delete).forEach(deleted::add);
            } else {
                Arrays.stream(positions(delete).getOrDefault(file.dataFile().location(), new long[0]))
                        .forEach(deleted::add);
            }
        }
        byKeyFields.forEach((ids, deletes) -> addMatches(file, ids, deletes, deleted));
        return deleted.rows();
    }

    private PositionDeleteIndex vector(DeleteFile delete) {
        try (FileInput input = reader.tables().storage().openWrittenOnce(reader.locate(delete))) {
            return reader.parse(
                    delete.location(),
                    () -> PositionDeleteIndex.deserialize(
                            input.read(delete.contentOffset(), Math.toIntExact(delete.contentSizeInBytes())), delete));
        }
    }

    /** By the data file's location, as the table's metadata spells it. */
    private Map<String, long[]> positions(DeleteFile delete) {
        Supplier<Map<String, long[]>> load = () -> {
            var byFile = new HashMap<String, LongStream.Builder>();
            forEachRow(delete, PATH_AND_POSITION, row -> {
                if (row.stream().anyMatch(Scalar::isNull)) {
                    throw reader.locate(delete).error("a delete by position lacks its file_path or its pos");
                }
                byFile.computeIfAbsent(row.getFirst().asText(), _ -> LongStream.builder())
                        .add(row.getLast().low());
            });
            return byFile.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, entry -> entry.getValue().build().toArray()));
        };
        return reader.tables().cached(identity(delete), load, _ -> Long.BYTES * delete.recordCount());
    }

    private void addMatches(IcebergFile file, List<Integer> ids, List<DeleteFile> deletes, DeletedPositions deleted) {
        List<ListedField> columns = ids.stream().map(file.columns()::holding).toList();
        var size = new MetadataSize.OfTable();
        var keys = new HashSet<List<Scalar>>();
        for (DeleteFile delete : deletes) {
            size.add(reader.locate(delete), VALUE_BYTES * columns.size() * delete.recordCount(), columns, 0);
            keys.addAll(keys(delete, columns));
        }
        var position = new AtomicLong();
        forEachRow(file.withDeleteFiles(List.of()), file.dataFile(), columns, row -> {
            if (keys.contains(key(row))) {
                deleted.add(position.get());
            }
            position.incrementAndGet();
        });
    }

    private List<List<Scalar>> keys(DeleteFile delete, List<ListedField> columns) {
        Supplier<List<List<Scalar>>> load = () -> {
            var keys = new ArrayList<List<Scalar>>();
            forEachRow(delete, columns, row -> keys.add(key(row)));
            return keys;
        };
        ToLongFunction<List<List<Scalar>>> bytes = keys -> keys.stream()
                .flatMap(List::stream)
                .mapToLong(value -> VALUE_BYTES + value.bytes().length)
                .sum();
        return reader.tables().cached(new KeysOf(identity(delete), columns), load, bytes);
    }

    /** NULL equals NULL here, and a field of a struct that is NULL is NULL. */
    private static List<Scalar> key(List<Scalar> row) {
        row.replaceAll(DeleteReader::leaf);
        return row;
    }

    private static Scalar leaf(Scalar value) {
        return value.type().kind() != TypeKind.STRUCT
                ? value
                : leaf(
                        value.isNull()
                                ? Scalar.nullOf(value.type().child(0))
                                : value.elements().getFirst());
    }

    private void forEachRow(DeleteFile delete, List<ListedField> columns, Consumer<List<Scalar>> consumer) {
        forEachRow(new BareFile(reader.locateParquet(delete), Map.of()), delete, columns, consumer);
    }

    private void forEachRow(
            ListedFile file, ContentFile<?> entry, List<ListedField> columns, Consumer<List<Scalar>> consumer) {
        String location = reader.resolve(entry.location());
        RowByRow.forEach(
                reader.tables().table(location, location, columns, List.of(FileGroup.of(List.of(file)))),
                IntStream.range(0, columns.size()).boxed().toList(),
                consumer);
    }
}
