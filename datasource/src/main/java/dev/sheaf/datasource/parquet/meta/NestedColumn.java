package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/**
 * A list, a struct or a map of one file, which is assembled from the chunks of the leaves below it.
 *
 * @param nesting that of the value itself. The elements of a list or a map are one deeper in both levels
 * @param children a struct's fields, a list's element, or a map's (key, value) struct
 */
public record NestedColumn(String name, DataType type, Nesting nesting, List<FileColumn> children)
        implements FileColumn {
    /** The leaves below it in the file's order, and whatever cannot be read in the place of one. */
    public Stream<FileColumn> leaves() {
        return children.stream()
                .flatMap(child -> child instanceof NestedColumn nested ? nested.leaves() : Stream.of(child));
    }
}
