package dev.sheaf.promql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.promql.kernel.LabelSets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The columns of a metric that each hold any number of labels. Of two labels with one name, the first counts. */
record LabelMaps(List<Column> columns) {
    /** JSON may hold anything, so its column's name must say that it is labels. The same goes for a struct. */
    private static final Set<String> NAMES = Set.of("labels", "tags", "attributes");

    static boolean isNamedSo(String column) {
        return NAMES.contains(column.toLowerCase(Locale.ROOT));
    }

    static boolean isMap(String name, DataType type) {
        if (type.kind() != TypeKind.MAP) {
            return type.equals(DataType.JSON) && isNamedSo(name);
        }
        return type.element().child(0).equals(DataType.VARCHAR)
                && LabelColumn.isLabel(name, type.element().child(1));
    }

    boolean isEmpty() {
        return columns.isEmpty();
    }

    boolean areJson() {
        return !isEmpty() && columns.stream().allMatch(column -> column.type().equals(DataType.JSON));
    }

    /** Of JSON, without parsing it: false only if no label has this value. An escape may spell anything. */
    Expr mayHold(String value) {
        return Exprs.or(columns.stream()
                .map(column -> Exprs.cast(column.ref(), DataType.VARCHAR))
                .flatMap(text -> Stream.of(value, "\\")
                        .map(part -> Formulas.BUILT_IN.scalar("contains", text, Formulas.text(part))))
                .toList());
    }

    /** NULL if no map has it. */
    Expr label(String name) {
        return columns.stream()
                .map(column -> Formulas.label(member(column, name)))
                .reduce(Exprs::coalesce)
                .orElse(Formulas.NO_LABEL);
    }

    private static Expr member(Column map, String name) {
        return map.type().equals(DataType.JSON)
                ? Formulas.call(new LabelSets.Member(name), map.ref())
                : Exprs.cast(
                        Formulas.BUILT_IN.scalar("map_extract_value", map.ref(), Formulas.text(name)),
                        DataType.VARCHAR);
    }

    /** The value of {@link LabelSets#OTHERS}. */
    Expr allBut(Set<String> names) {
        return Formulas.call(
                new LabelSets.Others(Set.copyOf(names)),
                columns.stream()
                        .map(column -> Exprs.cast(column.ref(), DataType.JSON))
                        .toList());
    }
}
