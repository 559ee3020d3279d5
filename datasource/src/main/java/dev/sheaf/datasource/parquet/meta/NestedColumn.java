package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A list, a struct, a map or a VARIANT of one file, which is assembled from the chunks of the leaves below it.
 *
 * @param nesting that of the value itself. The elements of a list or a map are one deeper in both levels
 * @param children the fields of a struct or a VARIANT, a list's element, or a map's (key, value) struct
 */
public record NestedColumn(String name, DataType type, Nesting nesting, List<FileColumn> children)
        implements FileColumn {
    public static final String VARIANT_METADATA = "metadata";

    /** Whether it, or a part of it, is a VARIANT: a group that is read as JSON. */
    public boolean holdsVariant() {
        return type.equals(DataType.JSON)
                || children.stream().anyMatch(child -> child instanceof NestedColumn nested && nested.holdsVariant());
    }

    /** The same, with each VARIANT as the struct that it is stored as. */
    public NestedColumn asStored() {
        List<FileColumn> parts = children.stream()
                .map(child -> child instanceof NestedColumn nested ? nested.asStored() : child)
                .toList();
        DataType first = parts.getFirst().type();
        DataType stored = switch (type.kind()) {
            case LIST -> DataType.list(first);
            case MAP -> DataType.map(first.child(0), first.child(1));
            case STRUCT ->
                DataType.struct(IntStream.range(0, parts.size())
                        .mapToObj(i -> new Field(
                                type.children().get(i).name(), parts.get(i).type()))
                        .toList());
            // A part of a VARIANT is named by its path.
            default ->
                DataType.struct(parts.stream()
                        .map(part -> new Field(part.name().substring(name.length() + 1), part.type()))
                        .toList());
        };
        return new NestedColumn(name, stored, nesting, parts);
    }

    /** The leaves below it in the file's order, and whatever cannot be read in the place of one. */
    public Stream<FileColumn> leaves() {
        return children.stream()
                .flatMap(child -> child instanceof NestedColumn nested ? nested.leaves() : Stream.of(child));
    }
}
