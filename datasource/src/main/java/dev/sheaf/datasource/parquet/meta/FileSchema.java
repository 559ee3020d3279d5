package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * The top-level columns of a file.
 *
 * @param leafCount the primitive columns at any depth, each of which has a chunk in every row group
 */
record FileSchema(List<FileColumn> columns, int leafCount) {
    /** {@code elements} is the schema tree in depth-first order. Walking it needs no stack, whatever its depth. */
    static FileSchema of(StoredFile file, List<SchemaElement> elements) {
        if (elements.isEmpty()) {
            throw file.error("the footer has no schema");
        }
        var columns = new ArrayList<FileColumn>();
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
                columns.add(SchemaTree.describe(elements.subList(start, i + 1), firstLeaf));
                start = i + 1;
                firstLeaf = leafCount;
            }
        }
        if (descendantsToCome > 0 || columns.size() != elements.getFirst().getNum_children()) {
            throw file.error("the footer's schema is corrupt: its groups and columns do not add up");
        }
        return new FileSchema(List.copyOf(columns), leafCount);
    }
}
