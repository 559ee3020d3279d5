package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * The top-level columns of a file. The files of one writer and one schema share an instance.
 *
 * @param header the footer's schema, writer and column orders. Nobody changes it
 * @param stored the header as the file has it, which decides equality: Thrift cannot compare unions that it does not know
 * @param fieldIds by the identity of the columns, and of the fields of structs, that have one
 * @param leafCount the primitive columns at any depth, each of which has a chunk in every row group
 * @param heapBytes about what it holds
 */
record FileSchema(
        FileMetaData header,
        ByteBuffer stored,
        List<FileColumn> columns,
        Map<FileColumn, Integer> fieldIds,
        int leafCount,
        long heapBytes) {
    /** The header's schema is a tree in depth-first order. Walking it needs no stack, whatever its depth. */
    static FileSchema of(StoredFile file, FileMetaData header, ByteBuffer stored) {
        List<SchemaElement> elements = header.getSchema();
        if (elements.isEmpty()) {
            throw file.error("the footer has no schema");
        }
        var columns = new ArrayList<FileColumn>();
        var fieldIds = new IdentityHashMap<FileColumn, Integer>();
        int leafCount = 0;
        long descendantsToCome = 0;
        for (int i = 1, start = 1, firstLeaf = 0; i < elements.size(); i++) {
            SchemaElement element = elements.get(i);
            if (element.getNum_children() < 0) {
                throw file.error("the footer's schema is corrupt at '" + element.getName() + "'");
            }
            descendantsToCome += element.getNum_children() - (i == start ? 0 : 1);
            leafCount += SchemaTree.isLeaf(element) ? 1 : 0;
            if (descendantsToCome == 0) {
                columns.add(SchemaTree.describe(elements.subList(start, i + 1), firstLeaf, fieldIds));
                start = i + 1;
                firstLeaf = leafCount;
            }
        }
        if (descendantsToCome > 0 || columns.size() != elements.getFirst().getNum_children()) {
            throw file.error("the footer's schema is corrupt: its groups and columns do not add up");
        }
        long heapBytes = elements.stream()
                .mapToLong(element -> MetadataSize.ofColumn(new Field(element.getName(), DataType.NULL)))
                .sum();
        return new FileSchema(header, stored, List.copyOf(columns), fieldIds, leafCount, heapBytes);
    }

    /** The schema as if its writer had marked the byte arrays as {@code byteArrays} says. */
    FileSchema with(ByteArrays byteArrays, StoredFile file) {
        if (byteArrays == ByteArrays.AS_MARKED) {
            return this;
        }
        FileMetaData marked = new FileMetaData()
                .setSchema(header.getSchema().stream().map(byteArrays::mark).toList())
                .setCreated_by(header.getCreated_by())
                .setColumn_orders(header.getColumn_orders());
        return of(file, marked, stored);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof FileSchema other && stored.equals(other.stored) && columns.equals(other.columns);
    }

    @Override
    public int hashCode() {
        return stored.hashCode();
    }
}
