package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.ParameterInstants;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanRunner;
import dev.sheaf.sql.parser.SqlParser.TableContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * What all parts of one statement share while it is bound.
 *
 * @param builtViews gives the plan of a view that is not SQL, under fresh columns
 * @param parameters the value of each {@code ?} and {@code $n}
 * @param subtrees the CTEs so far, each after those that it reads
 * @param expansions the views and macros being expanded, the outermost first
 */
record Binding(
        Catalog catalog,
        BiFunction<String, Relation.Built, Plan> builtViews,
        PlanRunner runner,
        Calls calls,
        Moment moment,
        Map<Token, Scalar> parameters,
        Limits limits,
        List<Plan.Subtree> subtrees,
        List<Expansion> expansions) {

    /** Its text can name its own {@code arguments}, and those of no other. See {@link LoneTableColumns#behind}. */
    record Expansion(
            QualifiedName name,
            List<String> searchPath,
            List<MacroArgument> arguments,
            Map<TableContext, NamedColumns> passedOn) {
        Expansion(QualifiedName name, List<String> searchPath, List<MacroArgument> arguments) {
            this(name, searchPath, arguments, Map.of());
        }
    }

    Binding(
            Catalog catalog,
            BiFunction<String, Relation.Built, Plan> builtViews,
            PlanRunner runner,
            FunctionRegistry functions,
            Moment moment,
            Map<Token, Scalar> parameters) {
        this(
                catalog,
                builtViews,
                runner,
                new Calls(functions),
                moment,
                parameters,
                new Limits(),
                new ArrayList<>(),
                new ArrayList<>());
    }

    /** Where names are sought at this point: within a view or a macro, that is up to it. */
    List<String> searchPath() {
        return expansions.isEmpty()
                ? catalog.searchPath()
                : expansions.getLast().searchPath();
    }

    /** The argument of the macro whose text is being bound, if it has a parameter of that name. */
    @Nullable
    MacroArgument argument(Name name) {
        List<MacroArgument> found = expansions.isEmpty()
                ? List.of()
                : name.select(expansions.getLast().arguments(), MacroArgument::name);
        return found.isEmpty() ? null : found.getFirst();
    }

    /** All that can be named in a table of a FROM, by its own SELECT or through the view that this is the body of. */
    NamedColumns namedIn(TableContext table) {
        NamedColumns passedOn =
                expansions.isEmpty() ? null : expansions.getLast().passedOn().get(table);
        return passedOn != null ? passedOn : LoneTableColumns.of(table);
    }

    boolean isWithin(QualifiedName view) {
        return expansions.stream().anyMatch(open -> open.name().matches(view));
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

    /** The root of another plan, whose subtrees join this statement's unless it has them already. */
    Plan.Root adopt(Plan other) {
        Plan merged = Plan.batch(List.of(new Plan(subtrees, List.of()), other));
        subtrees.addAll(
                merged.subtrees().subList(subtrees.size(), merged.subtrees().size()));
        return merged.roots().getFirst();
    }

    Plan plan(Plan.Root root) {
        var plan = new Plan(List.copyOf(subtrees), List.of(root));
        boolean hasOffsets = parameters.values().stream().anyMatch(value -> value.utcOffset() != null);
        return hasOffsets ? ParameterInstants.restore(plan) : plan;
    }
}
