package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashSet;
import java.util.List;

/** Chooses the upper bounds of a histogram's bins, so that they have one width and span the values. */
final class BinBounds {
    private static final List<Integer> ROUND_STEPS = List.of(1, 2, 5, 10);

    private BinBounds() {}

    /** Both are finite numbers, dates or times. Round bounds may be one more than {@code count}, and any may be fewer. */
    static List<Scalar> between(Scalar least, Scalar greatest, int count, boolean round) {
        DataType type = least.type();
        BigDecimal low = numberOf(least);
        BigDecimal high = numberOf(greatest);
        if (low.compareTo(high) == 0) {
            return List.of(greatest);
        }
        BigDecimal width = high.subtract(low).divide(BigDecimal.valueOf(count), MathContext.DECIMAL64);
        boolean isRound = round && type.isNumeric();
        BigDecimal step = isRound
                ? roundUp(type.isFloating() ? width : width.max(BigDecimal.ONE.movePointLeft(type.scale())))
                : width;
        BigDecimal first = isRound ? low.divide(step, 0, RoundingMode.CEILING).multiply(step) : low.add(step);
        var bounds = new LinkedHashSet<Scalar>();
        BigDecimal bound = first;
        for (int i = 1; bound.compareTo(high) < 0 && (isRound || i < count); i++) {
            bounds.add(valueOf(bound, type));
            bound = bound.add(step);
        }
        Scalar last = isRound ? valueOf(bound, type) : greatest;
        bounds.add(last.isNull() || last.compareTo(greatest) < 0 ? greatest : last);
        return List.copyOf(bounds);
    }

    /** To 1, 2 or 5 times a power of ten. */
    private static BigDecimal roundUp(BigDecimal width) {
        int exponent = width.precision() - width.scale() - 1;
        return ROUND_STEPS.stream()
                .map(step -> BigDecimal.valueOf(step).scaleByPowerOfTen(exponent))
                .filter(step -> step.compareTo(width) >= 0)
                .findFirst()
                .orElseThrow();
    }

    private static BigDecimal numberOf(Scalar value) {
        DataType type = value.type();
        return type.isFloating()
                ? BigDecimal.valueOf(value.asDouble())
                : type.isDecimal() ? value.asDecimal() : BigDecimal.valueOf(value.low());
    }

    /** NULL if it is too large for the type. */
    private static Scalar valueOf(BigDecimal number, DataType type) {
        BigDecimal held =
                type.isFloating() ? number : number.setScale(type.isDecimal() ? type.scale() : 0, RoundingMode.FLOOR);
        return type.isNumeric()
                ? Conversions.evaluate(Conversions.tryCast(Literals.text(held.toPlainString()), type))
                : Scalar.ofLong(type, held.longValueExact());
    }
}
