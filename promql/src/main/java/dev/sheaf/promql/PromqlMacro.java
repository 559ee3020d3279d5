package dev.sheaf.promql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.promql.syntax.PromqlParsing;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The table function {@code promql(query, time)} or {@code promql(query, start, end, step)}. Its columns are the labels,
 * {@code ts} and {@code value}.
 */
public final class PromqlMacro implements TableMacro {
    public static final String NAME = "promql";
    private static final Set<String> RESERVED_COLUMNS = Set.of("ts", "value");

    @Override
    public Plan.Root expand(List<Scalar> arguments, TableMacro.Reach reach) {
        // PromQL's times are in UTC.
        return SessionZone.within(TimeZone.UTC, () -> bind(arguments, reach));
    }

    private Plan.Root bind(List<Scalar> arguments, TableMacro.Reach reach) {
        if ((arguments.size() != 2 && arguments.size() != 4)
                || !arguments.getFirst().type().equals(DataType.VARCHAR)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "promql takes the text of a query, and then a time or a start, an end and a step");
        }
        if (arguments.stream().anyMatch(Scalar::isNull)) {
            throw new SheafException(ErrorKind.INVALID, "No argument of promql can be NULL");
        }
        PromqlTree tree = PromqlParsing.parse(arguments.getFirst().asText());
        QueryTimes times = QueryTimes.of(arguments.subList(1, arguments.size()));
        var binder = new PromqlBinder(reach, times);
        BoundValue result = binder.bind(tree, times.steps());
        InstantVector rows = switch (result) {
            case StepScalar scalar -> scalar.asVector(binder.everyStep(times.steps()));
            case RangeVector range when times.isInstant() -> range.listed();
            case BoundValue.Text(String text)
            when times.isInstant() -> binder.everyStep(times.steps()).withValue(Formulas.text(text));
            default -> result.as(InstantVector.class, "the result of a range query, if no scalar,");
        };
        return root(times.isInstant() && !rows.order().isEmpty() ? rows : bySeriesAndTime(rows), times.type());
    }

    private static InstantVector bySeriesAndTime(InstantVector rows) {
        return rows.sortedBy(rows.keys().stream().<Expr>map(Column::ref).toList(), false);
    }

    private static Plan.Root root(InstantVector rows, DataType timeType) {
        var names = new ArrayList<String>();
        var values = new ArrayList<>(rows.labels().values());
        for (String label : rows.labels().keySet()) {
            names.add(RESERVED_COLUMNS.contains(label.toLowerCase(Locale.ROOT)) ? "label_" + label : label);
        }
        names.addAll(List.of("ts", "value"));
        values.addAll(List.of(Exprs.cast(rows.time().ref(), timeType), rows.value()));
        var projection = new Projection();
        for (int i = 0; i < names.size(); i++) {
            projection.add(names.get(i), values.get(i));
        }
        return new Plan.Root(projection.over(new PlanNode.Sort(rows.node(), rows.order())), List.copyOf(names));
    }
}
