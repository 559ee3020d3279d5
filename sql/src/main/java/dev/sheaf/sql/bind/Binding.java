package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.sql.parser.Syntax;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * What all parts of one statement share while it is bound.
 *
 * @param parameters the value of each {@code ?} and {@code $n}
 * @param subtrees the CTEs so far, each after those that it reads
 * @param openViews the views being expanded, the outermost first
 */
record Binding(
        Catalog catalog,
        Calls calls,
        Instant now,
        Map<Token, Scalar> parameters,
        Limits limits,
        List<Plan.Subtree> subtrees,
        List<String> openViews) {

    Binding(Catalog catalog, FunctionRegistry functions, Instant now, Map<Token, Scalar> parameters) {
        this(catalog, new Calls(functions), now, parameters, new Limits(), new ArrayList<>(), new ArrayList<>());
    }

    Scalar parameter(Token marker) {
        Scalar value = parameters.get(marker);
        if (value == null) {
            throw Errors.invalid(
                    "The parameter " + marker.getText() + " has no value: only a prepared statement can have one");
        }
        return value;
    }

    /** The values of the parameters in an expression, in the order of its text. */
    List<Scalar> parametersIn(ParserRuleContext expression) {
        return Syntax.parameters(expression).stream().map(this::parameter).toList();
    }

    Plan plan(Plan.Root root) {
        return new Plan(List.copyOf(subtrees), List.of(root));
    }
}
