package dev.sheaf.promql.syntax;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sheaf.exec.regex.BoundedPattern;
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
        @Nullable BoundedPattern pattern) {
    public static final String METRIC_NAME = "__name__";

    /** RE2's syntax, in which a dot also matches a line break. Only a match of the whole text counts. */
    public static BoundedPattern compile(String expression) {
        try {
            return BoundedPattern.compile(expression, Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw PromqlErrors.invalid("bad regular expression '" + expression + "': " + e.getDescription());
        }
    }

    public boolean isEquality() {
        return pattern == null && !negated;
    }

    public boolean accepts(String text) {
        return negated
                != (pattern == null ? value.equals(text) : pattern.matcher(text).matches());
    }
}
