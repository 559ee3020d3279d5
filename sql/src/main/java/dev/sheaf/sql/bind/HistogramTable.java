package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.ScalarSubqueryContext;
import dev.sheaf.sql.parser.SqlParser.TableArgumentContext;
import dev.sheaf.sql.parser.SqlParser.TextLiteralContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Binds {@code histogram(table, column)}, which labels and draws its bins, and {@code histogram_values}, which does not. One
 * pass chooses the bins while the statement is bound, and the statement's own counts the rows.
 */
final class HistogramTable {
    static final Set<String> NAMES = Set.of("histogram", "histogram_values");

    private static final List<String> TECHNIQUES =
            List.of("auto", "sample", "equi-height", "equi-width", "equi-width-nice");
    private static final int DEFAULT_BINS = 10;
    private static final int MAX_BINS = 10_000;

    private final Environment environment;
    private final Calls calls;
    private final NestedValues nested;
    private final String name;
    private final PlanNode rows;
    private final Column value;
    private int binCount = DEFAULT_BINS;
    private String technique = "auto";

    HistogramTable(Environment environment, String name, List<TableArgumentContext> arguments) {
        this.environment = environment;
        this.calls = environment.binding().calls();
        this.nested = new NestedValues(calls);
        this.name = name;
        if (arguments.size() < 2
                || arguments.get(0).identifier() != null
                || arguments.get(1).identifier() != null) {
            throw Errors.invalid(
                    name + " takes a table and one of its columns, and then bin_count and technique by name");
        }
        FromItem source = source(arguments.getFirst().expression());
        var projection = new Projection();
        this.value = projection.add(
                "value",
                Scope.of(environment, source.namespace(), Clause.TABLE_ARGUMENT)
                        .bind(arguments.get(1).expression()));
        this.rows = new PlanNode.Filter(projection.over(source.node()), Exprs.not(Exprs.isNull(value.ref())));
        arguments.stream().skip(2).forEach(this::readOption);
    }

    private FromItem source(ExpressionContext syntax) {
        var tables = new TableBinder(environment);
        return switch (Syntax.unwrap(syntax)) {
            case ColumnNameContext table -> tables.named(table.qualifiedName());
            case ScalarSubqueryContext query -> FromItem.of("", new QueryBinder(environment).bind(query.query()));
            case TextLiteralContext literal -> {
                String text = Syntax.string(literal.STRING());
                yield text.contains(".") || text.contains("/")
                        ? tables.file(text)
                        : tables.named(new Name(text, false));
            }
            default ->
                throw Errors.invalid(
                        name + " takes a table, a path or a subquery first, not " + SelectList.describe(syntax));
        };
    }

    private void readOption(TableArgumentContext option) {
        String key = option.identifier() == null ? "" : Name.of(option).lowerCase();
        Scalar given =
                Scope.of(environment, Namespace.EMPTY, Clause.TABLE_ARGUMENT).evaluate(option.expression());
        if (key.equals("bin_count")
                && given.type().isInteger()
                && !given.isNull()
                && given.low() >= 1
                && given.low() <= MAX_BINS) {
            binCount = (int) given.low();
        } else if (key.equals("technique")
                && given.type().equals(DataType.VARCHAR)
                && !given.isNull()
                && TECHNIQUES.contains(given.asText())) {
            technique = given.asText();
        } else {
            throw Errors.invalid(name + " takes a bin_count from 1 to " + MAX_BINS + " and a technique among "
                    + TECHNIQUES + ", not " + SelectList.describe(option));
        }
    }

    Plan.Root bind() {
        DataType type = value.type();
        boolean hasWidths = type.isNumeric() || ColumnProfiles.isPointInTime(type);
        boolean isExact = technique.equals("sample") || (technique.equals("auto") && !hasWidths);
        if (technique.startsWith("equi-width") && !hasWidths) {
            throw Errors.invalid("Bins of one width need numbers, dates or timestamps, not " + type);
        }
        List<Scalar> bins = List.copyOf(new TreeSet<>(
                isExact ? mostFrequent() : technique.equals("equi-height") ? quantiles() : ofEqualWidth()));
        Expr bounds = Conversions.cast(
                nested.list(bins.stream().<Expr>map(Expr.Literal::new).toList()), DataType.list(type));
        AggregateCall histogram = aggregate(isExact ? "histogram_exact" : "histogram", value.ref(), bounds);
        Expr counts = calls.scalar("map_values", histogram.column().ref());
        Expr keys = name.equals("histogram")
                ? labels(bins, isExact)
                : calls.scalar("map_keys", histogram.column().ref());
        PlanNode.Unnest unnest =
                Unnests.over(new PlanNode.Aggregate(rows, List.of(), List.of(histogram)), List.of(keys, counts));

        var outputs = new Projection();
        outputs.add("bin", unnest.added().getFirst().ref());
        Expr count = outputs.add("count", unnest.added().get(1).ref()).ref();
        if (name.equals("histogram")) {
            outputs.add("bar", calls.scalar("bar", count, Exprs.bigint(0), calls.scalar("list_max", counts)));
        }
        return new Plan.Root(
                outputs.over(new PlanNode.Filter(unnest, Exprs.not(Exprs.isNull(count)))),
                List.of("bin", "count", "bar").subList(0, outputs.assignments().size()));
    }

    /** The last is for the values that no bin takes, if there are any. */
    private Expr labels(List<Scalar> bins, boolean isExact) {
        List<String> texts = bins.stream().map(PivotKey::nameOf).toList();
        Stream<String> labels = isExact
                ? texts.stream()
                : IntStream.range(0, texts.size())
                        .mapToObj(i -> (i == 0 ? "" : texts.get(i - 1) + " < ") + "x <= " + texts.get(i));
        return nested.list(Stream.concat(labels, Stream.of("(other values)"))
                .map(Literals::text)
                .toList());
    }

    private List<Scalar> mostFrequent() {
        AggregateCall count = aggregate("count");
        List<SortKey> order = List.of(new SortKey(count.column(), true, false), new SortKey(value, false, false));
        PlanNode ranked = new PlanNode.Sort(new PlanNode.Aggregate(rows, List.of(value), List.of(count)), order);
        return run(new PlanNode.Limit(ranked, 0, binCount)).stream()
                .map(List::getFirst)
                .toList();
    }

    private List<Scalar> quantiles() {
        Expr fractions = nested.list(IntStream.rangeClosed(1, binCount)
                .<Expr>mapToObj(i -> new Expr.Literal(Scalar.ofDouble(DataType.DOUBLE, (double) i / binCount)))
                .toList());
        Scalar found = run(new PlanNode.Aggregate(
                        rows, List.of(), List.of(aggregate("quantile_disc", value.ref(), fractions))))
                .getFirst()
                .getFirst();
        return found.isNull() ? List.of() : found.elements();
    }

    private List<Scalar> ofEqualWidth() {
        PlanNode finite =
                value.type().isFloating() ? new PlanNode.Filter(rows, calls.scalar("isfinite", value.ref())) : rows;
        List<Scalar> ends = run(new PlanNode.Aggregate(
                        finite, List.of(), List.of(aggregate("min", value.ref()), aggregate("max", value.ref()))))
                .getFirst();
        return ends.getFirst().isNull()
                ? List.of()
                : BinBounds.between(ends.getFirst(), ends.getLast(), binCount, !technique.equals("equi-width"));
    }

    private AggregateCall aggregate(String function, Expr... arguments) {
        return calls.aggregate(function, List.of(arguments), false, Exprs.TRUE);
    }

    private List<List<Scalar>> run(PlanNode query) {
        return new EarlyQuery(environment, query).rows("A " + name);
    }
}
