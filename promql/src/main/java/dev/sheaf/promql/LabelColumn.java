package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.promql.kernel.LabelFunctions;
import dev.sheaf.promql.syntax.LabelMatcher;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A column, or a key of one, that tells a metric's series apart. Whatever its type, its label is text. */
record LabelColumn(Expr column) {
    /** The labels of histograms and summaries, which a CSV file gives as fractions. */
    private static final Set<String> FRACTIONAL = Set.of("le", "quantile");
    /** A regular expression that only lists words. */
    private static final Pattern WORDS = Pattern.compile("[\\w:/|-]+");

    /** Other fractions are measurements, and a date mostly follows the sample's time: both would cut a series apart. */
    static boolean isLabel(String name, DataType type) {
        return type.uncollated().equals(DataType.VARCHAR)
                || type.kind() == TypeKind.ENUM
                || type.equals(DataType.UUID)
                || type.equals(DataType.BOOLEAN)
                || isWhole(type)
                || (type.isNumeric() && FRACTIONAL.contains(name));
    }

    private static boolean isWhole(DataType type) {
        return type.isInteger() || (type.isDecimal() && type.scale() == 0);
    }

    private boolean isFractional() {
        return column.type().isNumeric() && !isWhole(column.type());
    }

    Expr text() {
        return isFractional()
                ? Formulas.call(LabelFunctions.OF_VALUE, Exprs.cast(column, DataType.DOUBLE))
                : Exprs.cast(column, DataType.VARCHAR);
    }

    Expr condition(LabelMatcher matcher) {
        Expr test = equalsOrMatches(matcher);
        Expr condition = matcher.negated() ? Exprs.not(test) : test;
        return matcher.accepts("") ? Exprs.or(List.of(Exprs.isNull(column), condition)) : condition;
    }

    private Expr equalsOrMatches(LabelMatcher matcher) {
        if (matcher.pattern() == null) {
            return isAmong(List.of(Scalar.ofText(matcher.value())));
        }
        if (WORDS.matcher(matcher.value()).matches()) {
            return isAmong(Stream.of(matcher.value().split("\\|", -1))
                    .distinct()
                    .map(Scalar::ofText)
                    .toList());
        }
        return Formulas.BUILT_IN.scalar(
                "regexp_full_match", text(), Formulas.text(matcher.value()), Formulas.text("s"));
    }

    /** Compares in the column's own type where that means the same, so that statistics can prune. */
    private Expr isAmong(List<Scalar> words) {
        boolean areValues =
                column.type().portable().equals(column.type()) && words.stream().allMatch(this::spellsValue);
        Expr operand = areValues ? column : text();
        List<Scalar> values =
                words.stream().map(word -> cast(word, operand.type())).toList();
        return values.size() == 1
                ? Exprs.compare(Comparison.EQUAL, operand, new Expr.Literal(values.getFirst()))
                : new Expr.Call(new Operation.In(values), List.of(operand), DataType.BOOLEAN);
    }

    /** The label 7 is not "07". But a fraction has no one spelling: Prometheus 2 wrote "1" where 3 writes "1.0". */
    private boolean spellsValue(Scalar word) {
        DataType judge = isFractional() ? DataType.DOUBLE : DataType.VARCHAR;
        return Casts.converts(word, column.type())
                && cast(cast(word, column.type()), judge).equals(cast(word, judge));
    }

    private static Scalar cast(Scalar value, DataType type) {
        return Conversions.evaluate(Conversions.cast(new Expr.Literal(value), type));
    }
}
