package dev.sheaf.exec.function.aggregate;

/** The aggregates that follow from {@link Moments}. Those of two variables take {@code (y, x)}. */
enum Statistic {
    VAR_POP(1),
    VAR_SAMP(1),
    STDDEV_POP(1),
    STDDEV_SAMP(1),
    COVAR_POP(2),
    COVAR_SAMP(2),
    CORR(2),
    REGR_SLOPE(2),
    REGR_INTERCEPT(2);

    private final int variables;

    Statistic(int variables) {
        this.variables = variables;
    }

    int variables() {
        return variables;
    }

    /** Where it is not, the result is NULL. */
    boolean isDefined(Moments moments) {
        return switch (this) {
            case VAR_POP, STDDEV_POP, COVAR_POP -> moments.count() > 0;
            case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> moments.count() > 1;
            case CORR -> moments.squaresX() != 0 && moments.squaresY() != 0;
            case REGR_SLOPE, REGR_INTERCEPT -> moments.squaresX() != 0;
        };
    }

    double of(Moments moments) {
        return switch (this) {
            case VAR_POP -> moments.squaresY() / moments.count();
            case VAR_SAMP -> moments.squaresY() / (moments.count() - 1);
            case STDDEV_POP -> Math.sqrt(VAR_POP.of(moments));
            case STDDEV_SAMP -> Math.sqrt(VAR_SAMP.of(moments));
            case COVAR_POP -> moments.products() / moments.count();
            case COVAR_SAMP -> moments.products() / (moments.count() - 1);
            case CORR ->
                Math.clamp(moments.products() / Math.sqrt(moments.squaresX()) / Math.sqrt(moments.squaresY()), -1, 1);
            case REGR_SLOPE -> moments.products() / moments.squaresX();
            case REGR_INTERCEPT -> moments.meanY() - REGR_SLOPE.of(moments) * moments.meanX();
        };
    }
}
