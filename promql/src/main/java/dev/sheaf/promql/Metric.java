package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.promql.kernel.SampleFunctions;
import dev.sheaf.promql.kernel.StepWindows;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** A relation read as a metric: a timestamp column, a numeric {@code value}, and labels. Other columns are ignored. */
record Metric(
        String name,
        PlanNode node,
        Column time,
        Column value,
        Map<String, LabelColumn> labels,
        Map<String, DataType> ignored) {
    private static final List<DataType> TIME_TYPES =
            List.of(DataType.TIMESTAMP, DataType.TIMESTAMPTZ, DataType.TIMESTAMP_NS);
    /** Of several timestamp columns, the one that has the earliest of these names counts. */
    private static final List<String> TIME_NAMES = List.of("ts", "timestamp", "time");

    /** Empty if the relation lacks the columns. */
    static Optional<Metric> of(String name, Plan.Root relation) {
        var labels = new LinkedHashMap<String, LabelColumn>();
        var ignored = new HashMap<String, DataType>();
        var times = new TreeMap<String, Column>(String.CASE_INSENSITIVE_ORDER);
        Column value = null;
        for (int i = 0; i < relation.names().size(); i++) {
            String field = relation.names().get(i);
            Column column = relation.node().columns().get(i);
            if (field.equalsIgnoreCase("value") && column.type().isNumeric()) {
                value = column;
            } else if (TIME_TYPES.contains(column.type())) {
                times.put(field, column);
            } else if (!LabelColumn.isLabel(field, column.type())) {
                ignored.put(field, column.type());
            } else if (!field.equals(LabelMatcher.METRIC_NAME) && !field.isEmpty()) {
                labels.put(field, new LabelColumn(column));
            }
        }
        Column time = times.size() == 1
                ? times.firstEntry().getValue()
                : TIME_NAMES.stream()
                        .map(times::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        times.values().remove(time);
        times.forEach((field, column) -> ignored.put(field, column.type()));
        return time == null || value == null
                ? Optional.empty()
                : Optional.of(new Metric(name, relation.node(), time, value, labels, ignored));
    }

    /** A query that names such a column means it as a label. Taking it for an absent one would merge or lose series. */
    static void refuseIgnoredColumn(String label, List<Metric> metrics) {
        for (Metric metric : metrics) {
            DataType type = metric.ignored.get(label);
            if (type != null) {
                throw PromqlErrors.invalid("the column \"" + label + "\" of \"" + metric.name + "\" is of type " + type
                        + ", which is no label: cast it to VARCHAR in a view");
            }
        }
    }

    /**
     * The samples that the matchers and the windows want. The filter compares bare columns with literals where it can,
     * as one in SQL would, so that it prunes and shares alike.
     */
    InstantVector select(List<LabelMatcher> matchers, StepWindows windows) {
        Expr micros = time.type().equals(DataType.TIMESTAMP_NS)
                ? Formulas.call(SampleFunctions.CEILING_MICROS, time.ref())
                : Exprs.cast(time.ref(), DataType.TIMESTAMP);
        var conjuncts = new ArrayList<Expr>();
        conjuncts.add(Exprs.compare(Comparison.GREATER, time.ref(), instant(windows.start())));
        conjuncts.add(Exprs.compare(
                Comparison.LESS_OR_EQUAL, time.ref(), instant(windows.ends().last())));
        if (windows.hasGaps()) {
            conjuncts.add(isInWindow(micros, windows));
        }
        matchers.forEach(matcher -> conjuncts.add(condition(matcher)));
        var projection = new Projection();
        var normalized = new LinkedHashMap<String, Expr>();
        normalized.put(LabelMatcher.METRIC_NAME, Formulas.text(name));
        labels.forEach((label, column) -> normalized.put(
                label, projection.add(label, Formulas.label(column.text())).ref()));
        Column sampleTime = projection.add("ts", micros);
        Column sampleValue = projection.add("value", Exprs.cast(value.ref(), DataType.DOUBLE));
        return new InstantVector(
                projection.over(Projections.filter(node, conjuncts)), normalized, sampleTime, sampleValue.ref());
    }

    /** In the column's own type, or else the nearest that it holds. */
    private Expr instant(long micros) {
        long ticks = micros;
        if (time.type().equals(DataType.TIMESTAMP_NS)) {
            ticks = Math.abs(micros) <= Long.MAX_VALUE / 1000
                    ? micros * 1000
                    : micros < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        return new Expr.Literal(Scalar.ofLong(time.type(), ticks));
    }

    /**
     * More windows have started before the sample than have ended. Both counts grow with time, so the statistics of a
     * row group or a page that lies in a gap refute this, for any number of windows.
     */
    private static Expr isInWindow(Expr time, StepWindows windows) {
        Expr interval = Exprs.bigint(windows.ends().interval());
        return Exprs.compare(
                Comparison.GREATER,
                Formulas.call(SampleFunctions.EDGES_BEFORE, Formulas.timestamp(windows.start()), interval, time),
                Formulas.call(
                        SampleFunctions.EDGES_BEFORE,
                        Formulas.timestamp(windows.ends().first()),
                        interval,
                        time));
    }

    private Expr condition(LabelMatcher matcher) {
        LabelColumn column = labels.get(matcher.label());
        if (column == null) {
            boolean accepts = matcher.accepts(matcher.label().equals(LabelMatcher.METRIC_NAME) ? name : "");
            return accepts ? Exprs.TRUE : Exprs.FALSE;
        }
        return column.condition(matcher);
    }
}
