package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.type.DataType;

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
    REGR_INTERCEPT(2),
    REGR_COUNT(2),
    REGR_AVGX(2),
    REGR_AVGY(2),
    REGR_SXX(2),
    REGR_SYY(2),
    REGR_SXY(2),
    REGR_R2(2);

    private final int variables;

    Statistic(int variables) {
        this.variables = variables;
    }

    int variables() {
        return variables;
    }

    DataType type() {
        return this == REGR_COUNT ? DataType.BIGINT : DataType.DOUBLE;
    }

    /** Where it is not, the result is NULL. */
    boolean isDefined(Moments moments) {
        return switch (this) {
            case VAR_POP, STDDEV_POP, COVAR_POP, REGR_AVGX, REGR_AVGY, REGR_SXX, REGR_SYY, REGR_SXY ->
                moments.count() > 0;
            case VAR_SAMP, STDDEV_SAMP, COVAR_SAMP -> moments.count() > 1;
            case CORR -> moments.squaresX() != 0 && moments.squaresY() != 0;
            case REGR_COUNT -> true;
            case REGR_SLOPE, REGR_INTERCEPT, REGR_R2 -> moments.squaresX() != 0;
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
            case REGR_COUNT -> moments.count();
            case REGR_AVGX -> moments.meanX();
            case REGR_AVGY -> moments.meanY();
            case REGR_SXX -> moments.squaresX();
            case REGR_SYY -> moments.squaresY();
            case REGR_SXY -> moments.products();
            case REGR_R2 -> moments.squaresY() == 0 ? 1 : Math.pow(CORR.of(moments), 2);
        };
    }
}
