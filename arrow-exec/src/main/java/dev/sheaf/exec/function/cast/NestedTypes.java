package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How two nested types of one kind line up: lists and maps by position, and structs by field name. A row value, whose fields are f1, f2 and so on, lines up by position with a struct of as many other names. */
final class NestedTypes {
    private NestedTypes() {}

    /** For each child of {@code to}, the child of {@code from} that it comes from, or -1 if it is NULL. */
    static int[] sources(DataType from, DataType to) {
        int[] byName = to.children().stream()
                .mapToInt(child -> from.indexOf(child.name()))
                .toArray();
        boolean isByPosition = byName.length == from.children().size()
                && IntStream.of(byName).allMatch(source -> source < 0)
                && (isRow(from) || isRow(to));
        return isByPosition ? IntStream.range(0, byName.length).toArray() : byName;
    }

    static boolean isRow(DataType type) {
        return type.kind() == TypeKind.STRUCT
                && type.equals(
                        DataType.row(type.children().stream().map(Field::type).toList()));
    }

    /** Structs that share no field have nothing to do with each other. */
    static boolean correspond(DataType from, DataType to) {
        return from.kind() == to.kind() && IntStream.of(sources(from, to)).anyMatch(source -> source >= 0);
    }

    /** Whether {@code test} holds for each child of {@code to} and its source. */
    static boolean allChildren(DataType from, DataType to, BiPredicate<DataType, DataType> test) {
        int[] sources = sources(from, to);
        return IntStream.range(0, sources.length)
                .allMatch(child -> sources[child] < 0 || test.test(from.child(sources[child]), to.child(child)));
    }

    static boolean keepsBits(DataType from, DataType to) {
        return Arrays.equals(
                        sources(from, to),
                        IntStream.range(0, from.children().size()).toArray())
                && allChildren(from, to, Casts::keepsBits);
    }

    /** The type that holds both, or null. Structs meet in one with the fields of either. */
    static @Nullable DataType common(DataType first, DataType second) {
        if (!correspond(first, second)) {
            return null;
        }
        var children = new ArrayList<>(first.children());
        int[] matches = sources(first, second);
        for (int field = 0; field < matches.length; field++) {
            Field child = second.children().get(field);
            int index = matches[field];
            if (index < 0) {
                children.add(child);
                continue;
            }
            DataType type = Coercions.common(List.of(Argument.of(first.child(index)), Argument.of(child.type())));
            if (type == null) {
                return null;
            }
            children.set(
                    index,
                    new Field(
                            isRow(first) && first.indexOf(child.name()) < 0
                                    ? child.name()
                                    : children.get(index).name(),
                            type));
        }
        return new DataType(first.kind(), 0, 0, List.copyOf(children));
    }
}
