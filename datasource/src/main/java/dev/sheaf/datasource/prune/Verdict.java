package dev.sheaf.datasource.prune;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Scalar;

/** Which rows of a zone pass a filter. Only {@link #SOME_ROWS} promises nothing. */
public enum Verdict {
    NO_ROW,
    SOME_ROWS,
    EVERY_ROW;

    /** The verdict on each zone. */
    public static Verdict[] of(BoundExpr filter, Zones zones) {
        Bounds[] outcomes = ExprBounds.of(filter, zones);
        var verdicts = new Verdict[outcomes.length];
        for (int zone = 0; zone < verdicts.length; zone++) {
            verdicts[zone] = of(outcomes[zone]);
        }
        return verdicts;
    }

    private static Verdict of(Bounds outcome) {
        if (!outcome.mayBe(Scalar.TRUE)) {
            return NO_ROW;
        }
        return outcome.nulls() || outcome.mayBe(Scalar.FALSE) ? SOME_ROWS : EVERY_ROW;
    }
}
