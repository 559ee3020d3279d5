package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.OperationContext;
import dev.sheaf.sql.parser.SqlParser.PivotListContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemsContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of PIVOT's ON or FOR, and those of its values that become columns.
 *
 * @param value has the type of the headings' values
 */
record PivotKey(Expr value, List<Heading> headings, Origin origin) {
    static final int MAX_COLUMNS = 10_000;

    record Heading(Scalar value, String name) {}

    enum Origin {
        LIST,
        /** The headings are all the values but NULL. */
        DATA,
        /** They were all the values in one run of a query that may give others in the next. */
        CHANGING_DATA
    }

    /** {@code rows} are those that the scope names. */
    static PivotKey bind(OperationContext syntax, @Nullable PivotListContext list, PlanNode rows, Scope scope) {
        Expr key = scope.bind(syntax);
        if (Conversions.isConstant(key)) {
            throw Errors.invalid("Cannot pivot on " + SelectList.describe(syntax)
                    + ", which is a constant; write a column's name bare or in double quotes");
        }

        if (list == null) {
            var projection = new Projection();
            projection.add("value", key);
            var query = new EarlyQuery(scope.environment(), fewValues(Relations.distinct(projection.over(rows))));
            List<Heading> found = byName(headings(query.rows("A PIVOT without a list of values")));
            return new PivotKey(key, found, query.mayChange() ? Origin.CHANGING_DATA : Origin.DATA);
        }
        if (list.identifier() != null) {
            DataType type = Types.of(Parsing.type(Syntax.source(list.identifier())), scope.binding());
            if (type.kind() != TypeKind.ENUM) {
                throw Errors.invalid(
                        "PIVOT takes the values of an ENUM, and " + Name.of(list.identifier()) + " is none");
            }
            return listed(key, labels(type));
        }
        return listed(key, list.query() != null ? queried(list.query(), scope) : written(list.selectItems(), scope));
    }

    private static List<Heading> labels(DataType type) {
        return headings(type.labels().all().stream()
                .map(label -> List.of(Scalar.ofText(label)))
                .toList());
    }

    /** One more than are allowed, to tell that there are too many. */
    private static PlanNode fewValues(PlanNode values) {
        Expr isPresent = Exprs.not(Exprs.isNull(values.columns().getFirst().ref()));
        return new PlanNode.Limit(new PlanNode.Filter(values, isPresent), 0, MAX_COLUMNS + 1);
    }

    private static List<Heading> headings(List<List<Scalar>> rows) {
        return rows.stream()
                .map(row -> new Heading(row.getFirst(), nameOf(row.getFirst())))
                .toList();
    }

    static String nameOf(Scalar value) {
        String text = value.isNull()
                ? "NULL"
                : Conversions.evaluate(Conversions.cast(new Expr.Literal(value), DataType.VARCHAR))
                        .asText();
        return text.isEmpty() ? "''" : text;
    }

    /** As text, so 10 comes before 9, as in DuckDB. */
    private static List<Heading> byName(List<Heading> headings) {
        return headings.stream()
                .sorted(Comparator.comparing(heading -> Scalar.ofText(heading.name())))
                .toList();
    }

    /** If the query has an order, each value stands where it first occurs. */
    private static List<Heading> queried(QueryContext syntax, Scope scope) {
        PlanNode query = new QueryBinder(scope.environment()).bind(syntax).node();
        if (query.columns().size() != 1) {
            throw Errors.invalid("The subquery of PIVOT must return one column, not "
                    + query.columns().size());
        }
        RowOrder order = RowOrder.of(query);
        PlanNode values = Relations.distinct(query);
        if (!order.keys().isEmpty()) {
            var number = new WindowCall(Column.fresh("row_number", DataType.BIGINT), Ranking.ROW_NUMBER);
            var numbered = new PlanNode.Window(order.node(), List.of(), order.keys(), List.of(number));
            AggregateCall first = scope.binding()
                    .calls()
                    .aggregate("min", List.of(number.column().ref()), false, Exprs.TRUE);
            values = new PlanNode.Sort(
                    new PlanNode.Aggregate(numbered, query.columns(), List.of(first)),
                    List.of(new SortKey(first.column(), false, false)));
        }
        List<Heading> found =
                headings(new EarlyQuery(scope.environment(), fewValues(values)).rows("A subquery in PIVOT"));
        return order.keys().isEmpty() ? byName(found) : found;
    }

    /** A bare name stands for its text. */
    private static List<Heading> written(SelectItemsContext syntax, Scope scope) {
        var headings = new ArrayList<Heading>();
        for (SelectItemContext item : syntax.selectItem()) {
            if (item.expression() == null || item.STAR() != null) {
                throw Errors.invalid("The list of PIVOT takes constants, not " + SelectList.describe(item));
            }
            Name bare = Name.ofBare(item.expression());
            Scalar value = bare != null ? Scalar.ofText(bare.text()) : scope.evaluate(item.expression());
            headings.add(
                    new Heading(value, Objects.requireNonNullElseGet(SelectList.aliasOf(item), () -> nameOf(value))));
        }
        return headings;
    }

    /** A key of text takes any value by its text, so that {@code code IN (1, 2)} needs no quotes. */
    private static PivotKey listed(Expr key, List<Heading> headings) {
        List<Expr> operands = Stream.concat(
                        Stream.of(key), headings.stream().map(heading -> new Expr.Literal(heading.value())))
                .toList();
        DataType type = key.type().equals(DataType.VARCHAR)
                ? key.type()
                : Conversions.commonType(operands, "the list of PIVOT");
        var typed = new LinkedHashMap<Scalar, Heading>();
        for (Heading heading : headings) {
            Scalar value = Conversions.evaluate(Conversions.cast(new Expr.Literal(heading.value()), type));
            if (typed.put(value, new Heading(value, heading.name())) != null) {
                throw Errors.invalid("The value " + value + " is listed twice in PIVOT");
            }
        }
        return new PivotKey(Conversions.cast(key, type), List.copyOf(typed.values()), Origin.LIST);
    }

    /** Whether {@code column}, which holds the key, has one of the headings' values. */
    Expr isListed(Column column) {
        List<Expr> values = headings.stream()
                .map(Heading::value)
                .filter(each -> !each.isNull())
                .<Expr>map(Expr.Literal::new)
                .toList();
        Expr isValue = values.isEmpty() ? Exprs.FALSE : Predicates.in(column::ref, values);
        return values.size() < headings.size() ? Exprs.or(List.of(isValue, Exprs.isNull(column.ref()))) : isValue;
    }
}
