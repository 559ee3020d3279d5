package dev.sheaf.extension;

import java.util.List;

/**
 * A condition on the columns of a {@link CustomTable}. A row passes or it does not: there is no negation, and a NULL
 * passes nothing but {@link IsNull}. A value is never null, and has the class that {@code Row.get} gives for its column.
 *
 * <p>Values compare as in SQL: text by its UTF-8 bytes, the two zeros as equal, and NaN as equal to itself and above
 * every number. Later releases may add kinds of filter, so answer {@code UNSUPPORTED} to any that you do not know.
 */
public interface Filter {
    /** How a column compares with a value. */
    enum Operator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL
    }

    /** The column stands on the left of the operator. */
    record Compare(String column, Operator operator, Object value) implements Filter {}

    record In(String column, List<Object> values) implements Filter {}

    record IsNull(String column) implements Filter {}

    record IsNotNull(String column) implements Filter {}

    record And(List<Filter> filters) implements Filter {}

    record Or(List<Filter> filters) implements Filter {}
}
