package dev.sheaf.promql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.promql.syntax.PromqlParsing;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.List;
import java.util.Locale;

/** The table functions that take PromQL. Each goes by its name in lower case. */
public enum PromqlMacro implements TableMacro {
    /** Of {@code (query, time)} or {@code (query, start, end, step)}: a row for each sample of the result. */
    PROMQL,

    /** Of the same: a row for each series of the result. */
    PROMQL_SERIES,

    /** Of {@code (selector, start, end)}: the labels of each series that has a sample then. A NULL restricts nothing. */
    PROMQL_LABELS;

    public String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Plan.Root expand(List<Scalar> arguments, TableMacro.Reach reach) {
        // PromQL's times are in UTC.
        return SessionZone.within(
                TimeZone.UTC,
                () -> this == PROMQL_LABELS ? SeriesListing.bind(arguments, reach) : evaluate(arguments, reach));
    }

    private Plan.Root evaluate(List<Scalar> arguments, TableMacro.Reach reach) {
        if ((arguments.size() != 2 && arguments.size() != 4)
                || !arguments.getFirst().type().equals(DataType.VARCHAR)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    functionName() + " takes the text of a query, and then a time or a start, an end and a step");
        }
        if (arguments.stream().anyMatch(Scalar::isNull)) {
            throw new SheafException(ErrorKind.INVALID, "No argument of " + functionName() + " can be NULL");
        }
        PromqlTree tree = PromqlParsing.parse(arguments.getFirst().asText());
        QueryTimes times = QueryTimes.of(arguments.subList(1, arguments.size()));
        var binder = new PromqlBinder(reach, tree, times);
        var layout = new ResultLayout(times.type(), this == PROMQL_SERIES);
        BoundValue result = binder.bind(tree, times.steps());
        if (result instanceof RangeVector range && times.isInstant()) {
            return layout.ofMatrix(range.listed());
        }
        InstantVector rows = switch (result) {
            case StepScalar scalar -> scalar.asVector(binder.everyStep(times.steps()));
            case BoundValue.Text(String text)
            when times.isInstant() -> binder.everyStep(times.steps()).withValue(Formulas.text(text));
            default -> result.as(InstantVector.class, "the result of a range query, if no scalar,");
        };
        return times.isInstant() ? layout.ofVector(rows) : layout.ofMatrix(Series.of(rows));
    }
}
