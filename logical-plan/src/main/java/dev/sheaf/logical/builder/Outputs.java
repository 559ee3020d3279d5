package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outputs of a {@link PlanBuilder}, in order, and the ways to find one. */
record Outputs(List<NamedColumn> all) {
    static Outputs of(List<String> names, List<Column> columns) {
        return new Outputs(IntStream.range(0, names.size())
                .mapToObj(i -> NamedColumn.of(names.get(i), columns.get(i)))
                .toList());
    }

    List<String> names() {
        return all.stream().map(NamedColumn::name).toList();
    }

    List<Column> columns() {
        return all.stream().map(NamedColumn::column).toList();
    }

    Outputs map(UnaryOperator<NamedColumn> mapper) {
        return new Outputs(all.stream().map(mapper).toList());
    }

    /** The same outputs, as the leading columns of another node. */
    Outputs in(PlanNode node) {
        List<Column> columns = node.columns();
        return new Outputs(IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i).in(columns.get(i)))
                .toList());
    }

    Outputs beside(Outputs other) {
        return new Outputs(Stream.concat(all.stream(), other.all.stream()).toList());
    }

    /** The one output that goes by {@code name} or by {@code alias.name}. */
    NamedColumn get(String name) {
        NamedColumn found = find(name);
        if (found == null) {
            List<String> known =
                    name.contains(".") ? all.stream().map(NamedColumn::toString).toList() : names();
            throw new SheafException(
                    SqlState.UNKNOWN_COLUMN, "Unknown column \"" + name + "\"" + Suggestions.hint(name, known));
        }
        return found;
    }

    /** As {@link #get}, but null if there is none. */
    @Nullable
    NamedColumn find(String name) {
        List<NamedColumn> matching = matching(name, NamedColumn::name);
        return atMostOne(name, matching.isEmpty() ? matching(name, NamedColumn::toString) : matching);
    }

    /** The output that was the column of {@code handle} in an earlier builder, or null. */
    @Nullable
    NamedColumn find(Expr.OuterRef handle) {
        return atMostOne(
                handle.column().name(),
                all.stream()
                        .filter(each -> each.lineage().handles().anyMatch(handle::equals))
                        .toList());
    }

    /** The output in {@code column}, or null. */
    @Nullable
    NamedColumn find(Column column) {
        return all.stream()
                .filter(each -> each.column().equals(column))
                .findFirst()
                .orElse(null);
    }

    /** For many calls of {@link #find(Column)}. */
    Map<Column, NamedColumn> byColumn() {
        return all.stream().collect(Collectors.toMap(NamedColumn::column, each -> each, (first, _) -> first));
    }

    /** Names match in any case, and the exact case settles a tie. */
    private List<NamedColumn> matching(String name, Function<NamedColumn, String> nameOf) {
        List<NamedColumn> exact =
                all.stream().filter(each -> name.equals(nameOf.apply(each))).toList();
        List<NamedColumn> anyCase = all.stream()
                .filter(each -> name.equalsIgnoreCase(nameOf.apply(each)))
                .toList();
        return exact.isEmpty() ? anyCase : exact;
    }

    private static @Nullable NamedColumn atMostOne(String name, List<NamedColumn> matching) {
        if (matching.size() > 1) {
            throw new SheafException(
                    ErrorKind.NAME,
                    "The column name \"" + name + "\" is ambiguous: it could be "
                            + matching.stream().map(NamedColumn::toString).collect(Collectors.joining(" or "))
                            + ". Give each side of the join an alias, and write \"alias.name\"");
        }
        return matching.isEmpty() ? null : matching.getFirst();
    }
}
