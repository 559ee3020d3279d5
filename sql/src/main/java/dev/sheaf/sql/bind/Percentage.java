package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.plan.Expr;

/** A share of the rows, from 0 to 100. */
record Percentage(double value) {
    private static final double WHOLE = 100;

    /** {@code percent} is a DOUBLE. */
    static Percentage of(Scalar percent, String clause) {
        if (!(percent.asDouble() >= 0 && percent.asDouble() <= WHOLE)) {
            throw Errors.invalid("The percentage of " + clause + " must be from 0 to 100, but is " + percent);
        }
        return new Percentage(percent.asDouble());
    }

    Expr fraction() {
        return number(value / WHOLE);
    }

    /** It divides last, so that 29% of 100 rows are not 28.999. */
    Expr of(Expr rows, Calls calls) {
        return calls.scalar("/", calls.scalar("*", rows, number(value)), number(WHOLE));
    }

    private static Expr number(double value) {
        return new Expr.Literal(Scalar.ofDouble(DataType.DOUBLE, value));
    }
}
