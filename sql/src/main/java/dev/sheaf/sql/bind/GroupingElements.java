package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.SameValue;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.GroupingElementContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells GROUP BY out as its sets of keys: {@code a, ROLLUP (b, c)} is {@code (a, b, c), (a, b), (a)}. */
final class GroupingElements {
    private static final int MAX_SETS = 4096;

    private final Function<ExpressionContext, SameValue> bindKey;

    GroupingElements(Function<ExpressionContext, SameValue> bindKey) {
        this.bindKey = bindKey;
    }

    List<List<SameValue>> sets(List<GroupingElementContext> elements) {
        return product(elements.stream().map(this::sets).toList());
    }

    private List<List<SameValue>> sets(GroupingElementContext element) {
        if (element.SETS() != null) {
            var sets = new ArrayList<List<SameValue>>();
            for (GroupingElementContext inner : element.groupingElement()) {
                sets.addAll(sets(inner));
                requireFew(sets.size());
            }
            return sets;
        }
        if (element.expressions() == null) {
            return List.of(element.expression() == null ? List.of() : keys(element.expression()));
        }
        List<List<SameValue>> units =
                element.expressions().expression().stream().map(this::keys).toList();
        if (element.CUBE() != null) {
            return product(units.stream()
                    .map(unit -> List.of(unit, List.<SameValue>of()))
                    .toList());
        }
        requireFew(units.size() + 1L);
        return IntStream.rangeClosed(0, units.size())
                .mapToObj(dropped -> units.subList(0, units.size() - dropped).stream()
                        .flatMap(List::stream)
                        .toList())
                .toList();
    }

    /** Keys in parentheses come and go together. */
    private List<SameValue> keys(ExpressionContext unit) {
        return Syntax.unwrap(unit) instanceof ParenthesizedContext row
                ? row.expressions().expression().stream()
                        .flatMap(key -> keys(key).stream())
                        .toList()
                : List.of(bindKey.apply(unit));
    }

    /** Every way to unite one set of each factor. */
    private static List<List<SameValue>> product(List<List<List<SameValue>>> factors) {
        List<List<SameValue>> sets = List.of(List.of());
        for (List<List<SameValue>> factor : factors) {
            requireFew((long) sets.size() * factor.size());
            sets = sets.stream()
                    .flatMap(set -> factor.stream()
                            .map(more ->
                                    Stream.concat(set.stream(), more.stream()).toList()))
                    .toList();
        }
        return sets;
    }

    private static void requireFew(long sets) {
        if (sets > MAX_SETS) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "GROUP BY has too many grouping sets: the limit is " + MAX_SETS);
        }
    }
}
