package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.RecursionBuilder;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.CommonTableContext;
import dev.sheaf.sql.parser.SqlParser.IntersectionContext;
import dev.sheaf.sql.parser.SqlParser.NamedTableContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryTermContext;
import dev.sheaf.sql.parser.SqlParser.UnionTailContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Binds a CTE of WITH RECURSIVE that reads itself. Its union splits before the first operand that does: the operands
 * before are the seed, which settles the column types, and the others are the step.
 */
final class RecursiveTable {
    private final Name name;
    private final CommonTableContext definition;
    private final Environment environment;
    private final List<UnionTailContext> seedTails;
    private final List<UnionTailContext> stepTails;

    /** {@code environment} has the CTEs of the definition's own WITH clause. */
    RecursiveTable(CommonTableContext definition, Environment environment) {
        this.name = Name.of(definition);
        this.definition = definition;
        this.environment = environment;
        List<UnionTailContext> tails = definition.query().union().unionTail();
        seedTails = tails.stream().takeWhile(tail -> !reads(tail, name)).toList();
        stepTails = tails.subList(seedTails.size(), tails.size());
    }

    /** Whether {@code syntax} names the table, other than where a CTE inside it takes the name over. */
    static boolean reads(ParserRuleContext syntax, Name table) {
        if (syntax instanceof QualifiedNameContext name) {
            return (name.getParent() instanceof NamedTableContext || name.getParent() instanceof QueryTermContext)
                    && name.label().isEmpty()
                    && Name.of(name).matches(table.text());
        }
        for (ParserRuleContext child : syntax.getRuleContexts(ParserRuleContext.class)) {
            boolean takesOver = child instanceof CommonTableContext inner
                    && table.matches(Name.of(inner).text());
            if (takesOver || reads(child, table)) {
                return !takesOver || (((QueryContext) syntax).RECURSIVE() == null && reads(child, table));
            }
        }
        return false;
    }

    /** Rejects a definition that reads itself and has another form than {@code seed UNION [ALL] step}. */
    static void requireForm(CommonTableContext definition) {
        Name name = Name.of(definition);
        QueryContext query = definition.query();
        if (reads(query.union().intersection(), name)
                || query.commonTable().stream().anyMatch(each -> reads(each, name))) {
            throw Errors.invalid("The recursive CTE " + name
                    + " must be a query that does not read it, then UNION or UNION ALL, then a query that does");
        }
        if (query.orderBy() != null || query.limit() != null || query.offset() != null) {
            throw Errors.unsupported("ORDER BY, LIMIT or OFFSET on the recursive CTE " + name + " itself");
        }
    }

    Plan.Root bind() {
        boolean distinct = stepTails.getFirst().ALL() == null;
        if (stepTails.stream().anyMatch(tail -> tail.UNION() == null || (tail.ALL() == null) != distinct)) {
            throw Errors.invalid(
                    "The parts that read the recursive CTE " + name + " must all follow UNION, or all UNION ALL");
        }
        if (stepTails.stream().anyMatch(tail -> tail.BY() != null)) {
            throw Errors.unsupported("UNION BY NAME before a part that reads the recursive CTE " + name);
        }
        IntersectionContext first = definition.query().union().intersection();
        Plan.Root written = new QueryBinder(environment).union(first, seedTails);
        List<String> names = FromItem.rename(written.names(), Name.textsOf(definition.nameList()), name.text());
        Plan.Root seed = new Plan.Root(withTypesForNulls(new Plan.Root(written.node(), names)), names);
        var builder = new RecursionBuilder(
                name.text(), seed.node(), environment.binding().subtrees());
        List<DataType> types = typesOf(seed.node());
        List<PlanNode> steps = bindSteps(seed, builder).stream()
                .map(step -> Conversions.cast(step, types))
                .toList();
        return new Plan.Root(builder.build(Relations.unionAll(steps), distinct), names);
    }

    /** A bare NULL in the seed takes the type that the step gives its column. */
    private PlanNode withTypesForNulls(Plan.Root seed) {
        List<DataType> types = typesOf(seed.node());
        if (!types.contains(DataType.NULL)) {
            return seed.node();
        }
        environment.binding().limits().repeat(definition);
        var trial = new RecursionBuilder(
                name.text(), seed.node(), environment.binding().subtrees());
        List<DataType> stepTypes = typesOf(bindSteps(seed, trial).getFirst());
        trial.discard();
        return Conversions.cast(
                seed.node(),
                IntStream.range(0, types.size())
                        .mapToObj(i -> (types.get(i).equals(DataType.NULL) ? stepTypes : types).get(i))
                        .toList());
    }

    private List<PlanNode> bindSteps(Plan.Root seed, RecursionBuilder builder) {
        var binder = new QueryBinder(environment.withCommonTable(name.text(), builder.workingTable(), seed, 0));
        var steps = new ArrayList<PlanNode>();
        for (UnionTailContext tail : stepTails) {
            Plan.Root step = binder.union(tail.intersection(), List.of());
            if (step.names().size() != seed.names().size()) {
                throw Errors.invalid("The recursive CTE " + name + " needs the same number of columns throughout, not "
                        + seed.names().size() + " and " + step.names().size());
            }
            if (!reads(tail, name)) {
                throw Errors.invalid(
                        "In the recursive CTE " + name + ", the parts that do not read it must come first");
            }
            steps.add(step.node());
        }
        return steps;
    }

    private static List<DataType> typesOf(PlanNode node) {
        return node.columns().stream().map(Column::type).toList();
    }
}
