package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How two nested types of one kind line up: lists and maps by position, and structs by field name. */
final class NestedTypes {
    private NestedTypes() {}

    /** For each child of {@code to}, the child of {@code from} that it comes from, or -1 if it is NULL. */
    static int[] sources(DataType from, DataType to) {
        return to.children().stream()
                .mapToInt(child -> from.indexOf(child.name()))
                .toArray();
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
        for (Field child : second.children()) {
            int index = first.indexOf(child.name());
            if (index < 0) {
                children.add(child);
                continue;
            }
            DataType type = Coercions.common(List.of(Argument.of(first.child(index)), Argument.of(child.type())));
            if (type == null) {
                return null;
            }
            children.set(index, new Field(children.get(index).name(), type));
        }
        return new DataType(first.kind(), 0, 0, List.copyOf(children));
    }
}
