package dev.sheaf.database.frame;

import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.RowScope;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.SqlExpression;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The operator in which a {@link Term} stands, and the terms that need more than their operands. */
public record TermScope(Assembly assembly, RowScope row) {
    public List<Expr> bind(List<Term> terms) {
        return terms.stream().map(term -> term.bind(this)).toList();
    }

    public Expr subquery(Frame query, BiFunction<CorrelationId, PlanNode, Expr> form) {
        return row.subquery(assembly.plan(query), form);
    }

    public Expr sql(SqlExpression expression) {
        return assembly.binder().bind(expression, row);
    }

    /** A scalar function, an operator or an aggregate. */
    public Expr call(String name, List<Term> arguments) {
        Calls calls = assembly.binder().calls();
        if (calls.isAggregate(name)) {
            return row.aggregate(calls.aggregate(name, bind(arguments), false, Exprs.TRUE));
        }
        if (arguments.isEmpty()) {
            // SQL also knows now() and its relatives, which are not in the registry.
            return sql(SqlExpression.parse(SqlText.name(name) + "()"));
        }
        Expr choice = Choices.call(
                name,
                arguments.stream()
                        .<Supplier<Expr>>map(each -> () -> each.bind(this))
                        .toList());
        return choice == null ? calls.scalar(name, bind(arguments)) : choice;
    }

    /** An aggregate of the distinct values, or of the rows that pass {@code filter}, or both. */
    public Expr aggregate(String name, List<Term> arguments, boolean distinct, Term filter) {
        Calls calls = assembly.binder().calls();
        if (calls.isScalar(name) && !calls.isAggregate(name)) {
            throw new SheafException(
                    ErrorKind.INVALID, name + " is not an aggregate function, so it takes no distinct() or filter()");
        }
        return row.aggregate(calls.aggregate(name, bind(arguments), distinct, filter.bind(this)));
    }
}
