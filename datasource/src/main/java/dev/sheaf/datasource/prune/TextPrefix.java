package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.scalar.text.LikePattern;
import dev.sheaf.exec.type.Scalar;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The literal start of a LIKE pattern, which confines the matching strings to a range. */
final class TextPrefix {
    private final byte[] prefix;
    private final boolean isSufficient;

    private TextPrefix(byte[] prefix, boolean isSufficient) {
        this.prefix = prefix;
        this.isSufficient = isSufficient;
    }

    /** Null unless {@code call} is a LIKE or a {@code starts_with} whose constant pattern has a literal start. */
    static @Nullable TextPrefix of(BoundExpr.Call call) {
        if (!(call.operation() instanceof Operation.Invoke(ScalarFunction function))) {
            return null;
        }
        if (function.name().equals("starts_with")) {
            Scalar start = call.site().constant(1);
            return start == null || start.isNull() ? null : new TextPrefix(start.bytes(), true);
        }
        LikePattern pattern = function.name().equals("like") ? LikePattern.of(call.site()) : null;
        return pattern == null || pattern.prefix().length == 0
                ? null
                : new TextPrefix(pattern.prefix(), pattern.isPrefixOnly());
    }

    Bounds match(Bounds text) {
        boolean hit = false;
        boolean miss = false;
        for (Range range : text.ranges()) {
            int low = range.min() == null ? -1 : compareStart(range.min());
            int high = range.max() == null ? 1 : compareStart(range.max());
            hit |= low <= 0 && high >= 0;
            miss |= !isSufficient || low != 0 || high != 0;
        }
        return Bounds.ofCondition(hit, miss, text.nulls());
    }

    /** Zero if {@code value} starts with the prefix, and otherwise its order against every string that does. */
    private int compareStart(Scalar value) {
        byte[] bytes = value.bytes();
        return Arrays.compareUnsigned(bytes, 0, Math.min(bytes.length, prefix.length), prefix, 0, prefix.length);
    }
}
