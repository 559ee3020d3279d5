package dev.sheaf.promql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed expression, whose types are not yet checked. Times are microseconds, and a duration is an expression
 * in seconds. A chain of operators may be of any height, so whoever recurses over a tree must stop at
 * {@link #MAX_DEPTH}.
 */
public sealed interface PromqlTree {
    int MAX_DEPTH = 100;

    record NumberLiteral(double value) implements PromqlTree {}

    record StringLiteral(String value) implements PromqlTree {}

    /**
     * A metric's name is among the matchers.
     *
     * @param range null in an instant selector
     */
    record Selector(List<LabelMatcher> matchers, @Nullable PromqlTree range, Shift shift) implements PromqlTree {}

    record InnerQuery(PromqlTree query, PromqlTree range, PromqlTree step, Shift shift) implements PromqlTree {}

    record Negation(PromqlTree operand) implements PromqlTree {}

    /** Its {@code matching} is null if neither {@code on} nor {@code ignoring} is written. */
    record Infix(
            InfixOperator operator,
            PromqlTree left,
            PromqlTree right,
            boolean bool,
            @Nullable Matching matching) implements PromqlTree {}

    /** A function or an aggregation. */
    record Application(
            String name,
            List<PromqlTree> arguments,
            @Nullable LabelChoice grouping) implements PromqlTree {}

    /** The modifiers {@code offset} and {@code @}. */
    record Shift(PromqlTree offset, @Nullable Pin pin) {
        public static final Shift NONE = new Shift(new NumberLiteral(0), null);
    }

    /** The operand of {@code @}. */
    sealed interface Pin {
        record Fixed(long time) implements Pin {}

        /** That of the whole query, even inside a subquery. */
        enum Edge implements Pin {
            START,
            END
        }
    }

    /** {@code by} and {@code on} choose only the labels that they name; {@code without} and {@code ignoring} the others. */
    record LabelChoice(boolean only, List<String> names) {
        public boolean includes(String label) {
            return only ? names.contains(label) : !names.contains(label) && !label.equals(LabelMatcher.METRIC_NAME);
        }
    }

    /** A result takes the {@code copied} labels from the side that has one series for each match. */
    record Matching(LabelChoice labels, ManySide many, List<String> copied) {
        public static final Matching DEFAULT =
                new Matching(new LabelChoice(false, List.of()), ManySide.NEITHER, List.of());
    }

    enum ManySide {
        NEITHER,
        LEFT,
        RIGHT
    }
}
