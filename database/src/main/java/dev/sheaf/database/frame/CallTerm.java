package dev.sheaf.database.frame;

import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.plan.Expr;
import java.util.List;
import java.util.stream.Stream;

/** A call by name. The last two components are for aggregates. */
public record CallTerm(String name, List<Term> arguments, boolean distinct, List<Term> filters) implements Term {
    public CallTerm(String name, List<Term> arguments) {
        this(name, arguments, false, List.of());
    }

    public CallTerm overDistinctValues() {
        return new CallTerm(name, arguments, true, filters);
    }

    public CallTerm where(Term filter) {
        return new CallTerm(
                name,
                arguments,
                distinct,
                Stream.concat(filters.stream(), Stream.of(filter)).toList());
    }

    @Override
    public Expr bind(TermScope scope) {
        return distinct || !filters.isEmpty()
                ? scope.aggregate(name, arguments, distinct, inside -> Predicates.and(inside.bind(filters)))
                : scope.call(name, arguments);
    }
}
