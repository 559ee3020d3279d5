package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.datasource.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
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
        for (SchemaElement element : elements.subList(1, elements.size())) {
            if (element.getNum_children() < 0) {
                throw file.error("the footer's schema is corrupt at '" + element.getName() + "'");
            }
            boolean isLeaf = element.getNum_children() == 0 && element.isSetType();
            if (descendantsToCome > 0) {
                descendantsToCome--;
            } else if (isLeaf && element.getRepetition_type() != FieldRepetitionType.REPEATED) {
                columns.add(TypeMapping.describe(element, leafCount));
            } else {
                columns.add(new FileColumn.Unsupported(
                        element.getName(), "is a list, map or struct, and nested columns are not supported"));
            }
            descendantsToCome += element.getNum_children();
            leafCount += isLeaf ? 1 : 0;
        }
        if (descendantsToCome > 0 || columns.size() != elements.getFirst().getNum_children()) {
            throw file.error("the footer's schema is corrupt: its groups and columns do not add up");
        }
        return new FileSchema(List.copyOf(columns), leafCount);
    }
}
