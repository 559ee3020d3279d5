package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Everything that an expression can name, and the collectors of the aggregates and windows that it holds.
 *
 * @param aliases the select items with an alias that it may repeat
 * @param parameters those of the lambdas around it, the outermost first
 */
record Scope(
        Environment environment,
        Namespace namespace,
        Clause clause,
        List<Alias> aliases,
        Grouping grouping,
        Windows windows,
        List<LambdaBinder.Parameter> parameters) {

    record Alias(String name, ExpressionContext expression) {}

    /** The scope of an expression that belongs to no SELECT. */
    static Scope of(Environment environment, Namespace namespace, Clause clause) {
        return new Scope(environment, namespace, clause, List.of(), new Grouping(), new Windows(List.of()), List.of());
    }

    Scope in(Clause other) {
        return new Scope(environment, namespace, other, aliases, grouping, windows, parameters);
    }

    Scope withAliases(List<Alias> visible) {
        return new Scope(environment, namespace, clause, visible, grouping, windows, List.of());
    }

    Scope withNamespace(Namespace other) {
        return new Scope(environment, other, clause, aliases, grouping, windows, parameters);
    }

    Scope withParameters(List<LambdaBinder.Parameter> visible) {
        return new Scope(environment, namespace, clause, aliases, grouping, windows, visible);
    }

    Binding binding() {
        return environment.binding();
    }

    Expr bind(ParserRuleContext expression) {
        return new ExpressionBinder(this).bind(expression);
    }

    Expr bindCondition(ExpressionContext expression, String keyword) {
        return Conversions.condition(bind(expression), "The argument of " + keyword);
    }

    /** The value of an expression that must be known before any row is read. */
    Scalar evaluate(ParserRuleContext expression) {
        return evaluate(bind(expression));
    }

    Scalar evaluate(Expr bound) {
        if (!Conversions.isConstant(bound)) {
            throw Errors.unsupported("A value that is not constant in " + clause);
        }
        return Conversions.evaluate(bound);
    }
}
