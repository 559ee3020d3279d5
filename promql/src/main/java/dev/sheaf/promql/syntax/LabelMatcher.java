package dev.sheaf.promql.syntax;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.InvalidPatternException;
import dev.sheaf.exec.regex.Regex;
import dev.sheaf.exec.regex.RegexFlag;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One condition of a selector. An absent label has the empty value.
 *
 * @param pattern the compiled {@code value}, if that is a regular expression
 */
public record LabelMatcher(
        String label,
        boolean negated,
        String value,
        @Nullable Regex pattern) {
    public static final String METRIC_NAME = "__name__";

    /** RE2's syntax, in which a dot also matches a line break. Only a match of the whole text counts. */
    public static Regex compile(String expression) {
        try {
            return Regex.compile(expression, Set.of(RegexFlag.DOT_ALL));
        } catch (InvalidPatternException e) {
            throw PromqlErrors.invalid("bad regular expression '" + expression + "': " + e.getMessage());
        }
    }

    public boolean isEquality() {
        return pattern == null && !negated;
    }

    public boolean accepts(String text) {
        if (pattern == null) {
            return negated != value.equals(text);
        }
        return negated
                != pattern.matcher(MemoryReservation.unbudgeted()).reset(text).matches();
    }
}
