package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.promql.kernel.CollectSamples;
import dev.sheaf.promql.kernel.LabelSets;
import dev.sheaf.promql.kernel.MergeSamples;
import dev.sheaf.promql.kernel.SampleFunctions;
import dev.sheaf.promql.kernel.StepWindows;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A relation read as one metric or many: a timestamp column, a numeric {@code value}, and labels. Other columns are
 * ignored.
 *
 * @param name the relation's, which is that of its series unless a column or a map has {@code __name__}
 */
record Metric(
        String name,
        PlanNode node,
        Column time,
        Column value,
        Map<String, Column> labels,
        LabelMaps maps,
        Map<String, DataType> ignored) {
    private static final String NAME = LabelMatcher.METRIC_NAME;

    private static final List<DataType> TIME_TYPES =
            List.of(DataType.TIMESTAMP, DataType.TIMESTAMPTZ, DataType.TIMESTAMP_NS);
    /** Of several timestamp columns, the one that has the earliest of these names counts. */
    private static final List<String> TIME_NAMES = List.of("ts", "timestamp", "time");

    /** Empty if the relation lacks the columns. */
    static Optional<Metric> of(String name, Plan.Root nested) {
        Plan.Root relation = withFieldsAsColumns(nested);
        var labels = new LinkedHashMap<String, Column>();
        var maps = new ArrayList<Column>();
        var ignored = new HashMap<String, DataType>();
        var times = new TreeMap<String, Column>(String.CASE_INSENSITIVE_ORDER);
        Column value = null;
        for (int i = 0; i < relation.names().size(); i++) {
            String field = relation.names().get(i);
            Column column = relation.node().columns().get(i);
            if (value == null
                    && field.equalsIgnoreCase("value")
                    && column.type().isNumeric()) {
                value = column;
            } else if (TIME_TYPES.contains(column.type())) {
                times.put(field, column);
            } else if (LabelMaps.isMap(field, column.type())) {
                maps.add(column);
            } else if (!LabelColumn.isLabel(field, column.type())) {
                if (!isLabelStruct(field, column.type())) {
                    ignored.put(field, column.type());
                }
            } else if (!field.isEmpty()) {
                labels.putIfAbsent(field.equalsIgnoreCase(NAME) ? NAME : field, column);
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
                : Optional.of(new Metric(name, relation.node(), time, value, labels, new LabelMaps(maps), ignored));
    }

    /** A file of JSON gives its objects of labels as structs. */
    private static Plan.Root withFieldsAsColumns(Plan.Root relation) {
        Projection projection = Projection.keeping(relation.node().columns());
        var names = new ArrayList<>(relation.names());
        for (int i = 0; i < relation.names().size(); i++) {
            Column column = relation.node().columns().get(i);
            if (isLabelStruct(names.get(i), column.type())) {
                for (Field field : column.type().children()) {
                    names.add(field.name());
                    projection.add(
                            field.name(),
                            Formulas.BUILT_IN.scalar("struct_extract", column.ref(), Formulas.text(field.name())));
                }
            }
        }
        return new Plan.Root(projection.over(relation.node()), names);
    }

    private static boolean isLabelStruct(String name, DataType type) {
        return type.kind() == TypeKind.STRUCT && LabelMaps.isNamedSo(name);
    }

    boolean hasNameColumn() {
        return labels.containsKey(NAME);
    }

    /** Whether its rows can say which metric they belong to. */
    boolean mayHoldMany() {
        return hasNameColumn() || !maps.isEmpty();
    }

    /** As one metric, of the relation's name, whatever its column {@code __name__} says. */
    Metric withoutNameColumn() {
        var kept = new LinkedHashMap<>(labels);
        var passedOver = new HashMap<>(ignored);
        Optional.ofNullable(kept.remove(NAME)).ifPresent(column -> passedOver.put(NAME, column.type()));
        return new Metric(name, node, time, value, kept, maps, passedOver);
    }

    /**
     * Fails at samples that conflict if an ignored column might tell their series apart. A date or a time only follows the
     * sample's own.
     */
    Series checked(Series selected) {
        boolean mayBeTwoSeries =
                ignored.values().stream().anyMatch(type -> !TIME_TYPES.contains(type) && !type.equals(DataType.DATE));
        return mayBeTwoSeries ? selected.merged(new MergeSamples(true, true)) : selected;
    }

    /** {@code above} passes the node's columns through. */
    Metric over(PlanNode above) {
        return new Metric(name, above, time, value, labels, maps, ignored);
    }

    /** A query that names such a column means it as a label. Taking it for an absent one would merge or lose series. */
    static void refuseIgnoredColumn(String label, List<Metric> metrics) {
        for (Metric metric : metrics) {
            DataType type = metric.ignored.get(label);
            if (type != null && !label.equals(NAME)) {
                throw PromqlErrors.invalid("the column \"" + label + "\" of \"" + metric.name + "\" is of type " + type
                        + ", which is no label: cast it to VARCHAR in a view");
            }
        }
    }

    /**
     * The samples that the matchers and the windows want. The filter compares bare columns with literals where it can,
     * as one in SQL would, so that it prunes and shares alike. Samples are grouped by the columns as they are stored,
     * so that labels are read and normalized once for each series.
     *
     * @param named the labels to take out of the maps
     */
    Series select(List<LabelMatcher> matchers, StepWindows windows, Set<String> named) {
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
        var onSeries = new ArrayList<Expr>();
        for (LabelMatcher matcher : matchers) {
            boolean readsJson = !labels.containsKey(matcher.label()) && maps.areJson();
            (readsJson ? onSeries : conjuncts).add(condition(matcher));
            if (readsJson
                    && !matcher.accepts("")
                    && matcher.isEquality()
                    && !matcher.label().equals(NAME)) {
                conjuncts.add(maps.mayHold(matcher.value()));
            }
        }
        Map<String, Expr> texts = normalizedLabels(named);
        var stored = new ArrayList<>(labels.values());
        stored.addAll(maps.columns());
        // With a name that is known, dropping it cannot make two series alike, which then needs no check at each step.
        matchers.stream()
                .filter(matcher -> matcher.label().equals(NAME) && matcher.isEquality())
                .forEach(fixed -> {
                    texts.put(NAME, Formulas.label(Formulas.text(fixed.value())));
                    stored.remove(labels.get(NAME));
                });
        AggregateCall samples =
                Formulas.aggregate(new CollectSamples(), micros, Exprs.cast(value.ref(), DataType.DOUBLE));
        var projection = new Projection();
        Column packed = projection.add("samples", samples.column().ref());
        var normalized = new LinkedHashMap<String, Expr>();
        texts.forEach((label, text) -> normalized.put(
                label,
                text instanceof Expr.Literal
                        ? text
                        : projection.add(label, text).ref()));
        PlanNode bySeries = new PlanNode.Aggregate(Projections.filter(node, conjuncts), stored, List.of(samples));
        if (!onSeries.isEmpty()) {
            // The limit keeps the optimizer from moving the filter down, where it would parse the JSON of each sample.
            bySeries = Projections.filter(new PlanNode.Limit(bySeries, 0, PlanNode.Limit.ALL), onSeries);
        }
        return new Series(projection.over(bySeries), normalized, packed);
    }

    private Map<String, Expr> normalizedLabels(Set<String> named) {
        var names = new LinkedHashSet<>(List.of(NAME));
        names.addAll(labels.keySet());
        if (!maps.isEmpty()) {
            names.addAll(named);
        }
        var texts = new LinkedHashMap<String, Expr>();
        names.forEach(label -> texts.put(label, text(label)));
        if (!maps.isEmpty()) {
            texts.put(LabelSets.OTHERS, maps.allBut(names));
        }
        return texts;
    }

    /** NULL if the label is absent. A column hides the maps' key of the same name. */
    private Expr text(String label) {
        Column column = labels.get(label);
        if (column != null) {
            return Formulas.label(new LabelColumn(column.ref()).text());
        }
        if (!label.equals(NAME)) {
            return maps.label(label);
        }
        return maps.isEmpty() ? Formulas.text(name) : Exprs.coalesce(maps.label(NAME), Formulas.text(name));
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

    Expr condition(LabelMatcher matcher) {
        Column column = labels.get(matcher.label());
        if (column == null && maps.isEmpty()) {
            return matcher.accepts(matcher.label().equals(NAME) ? name : "") ? Exprs.TRUE : Exprs.FALSE;
        }
        return new LabelColumn(column == null ? text(matcher.label()) : column.ref()).condition(matcher);
    }
}
