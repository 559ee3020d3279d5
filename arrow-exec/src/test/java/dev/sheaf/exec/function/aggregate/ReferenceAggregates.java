package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Each aggregate by its textbook definition, in BigDecimal where it computes. The rows hold no NULL. */
final class ReferenceAggregates {
    private ReferenceAggregates() {}

    /** The results that SQL allows: several only if the aggregate may choose. */
    static List<Scalar> allowed(String name, List<List<Scalar>> rows, DataType result) {
        List<Scalar> values = rows.stream().map(List::getFirst).toList();
        return switch (name) {
            case "any_value" -> values;
            case "arg_min", "arg_max" -> {
                Scalar best = single(
                        name.substring(4), rows.stream().map(List::getLast).toList(), result);
                yield rows.stream()
                        .filter(row -> row.getLast().compareTo(best) == 0)
                        .map(List::getFirst)
                        .toList();
            }
            case "percentile_disc", "percentile_cont" -> List.of(percentile(name, values, rows.getFirst()));
            case "count", "count_if", "min", "max", "bool_and", "bool_or", "sum", "avg" ->
                List.of(single(name, values, result));
            default ->
                List.of(statistic(name, values, rows.stream().map(List::getLast).toList()));
        };
    }

    private static Scalar single(String name, List<Scalar> values, DataType result) {
        return switch (name) {
            case "count" -> Scalar.ofLong(result, values.size());
            case "count_if" ->
                Scalar.ofLong(
                        result, values.stream().filter(Scalar.TRUE::equals).count());
            case "min", "bool_and" -> Collections.min(values);
            case "max", "bool_or" -> Collections.max(values);
            default -> quotient(values, name.equals("avg") ? values.size() : 1, result);
        };
    }

    private static Scalar quotient(List<Scalar> values, int divisor, DataType result) {
        DataType type = values.getFirst().type();
        if (type.isFloating()) {
            return Scalar.ofDouble(
                    result, values.stream().mapToDouble(Scalar::asDouble).sum() / divisor);
        }
        if (type.equals(DataType.INTERVAL)) {
            long micros = values.stream()
                    .map(value -> Interval.fromBits(value.high(), value.low()))
                    .mapToLong(span -> (span.months() * 30L + span.days()) * Interval.MICROS_PER_DAY + span.micros())
                    .sum();
            return Scalar.ofInterval(new Interval(0, 0, Math.round((double) micros / divisor)));
        }
        BigDecimal sum = values.stream().map(Scalar::asDecimal).reduce(BigDecimal.ZERO, BigDecimal::add);
        return result.isFloating()
                ? Scalar.ofDouble(result, sum.doubleValue() / divisor)
                : Scalar.ofUnscaled(
                        result,
                        sum.divide(BigDecimal.valueOf(divisor), result.scale(), RoundingMode.HALF_UP)
                                .unscaledValue());
    }

    private static Scalar percentile(String name, List<Scalar> values, List<Scalar> anyRow) {
        BigDecimal fraction = anyRow.get(1).asDecimal();
        Comparator<Scalar> order =
                anyRow.get(2).equals(Scalar.TRUE) ? Comparator.reverseOrder() : Comparator.naturalOrder();
        List<Scalar> sorted = values.stream().sorted(order).toList();
        if (name.equals("percentile_disc")) {
            BigDecimal needed = fraction.multiply(BigDecimal.valueOf(sorted.size()));
            return sorted.get(IntStream.range(0, sorted.size())
                    .filter(place -> BigDecimal.valueOf(place + 1L).compareTo(needed) >= 0)
                    .findFirst()
                    .orElseThrow());
        }
        double place = fraction.multiply(BigDecimal.valueOf(sorted.size() - 1L)).doubleValue();
        double from = sorted.get((int) place).asDouble();
        double to = sorted.get((int) Math.ceil(place)).asDouble();
        double share = place % 1;
        return Scalar.ofDouble(DataType.DOUBLE, share == 0 ? from : from * (1 - share) + to * share);
    }

    private static Scalar statistic(String name, List<Scalar> ys, List<Scalar> xs) {
        if (name.equals("regr_count")) {
            return Scalar.ofLong(DataType.BIGINT, ys.size());
        }
        double count = ys.size();
        double xx = scaledCovariance(xs, xs);
        double xy = scaledCovariance(xs, ys);
        double yy = scaledCovariance(ys, ys);
        double divisor = switch (name) {
            case "var_pop", "stddev_pop", "covar_pop" -> count * count;
            case "var_samp", "stddev_samp", "covar_samp" -> count * (count - 1);
            case "corr" -> Math.sqrt(xx * yy);
            case "regr_avgx", "regr_avgy", "regr_sxx", "regr_syy", "regr_sxy" -> count;
            default -> xx;
        };
        double value = switch (name) {
            case "stddev_pop", "stddev_samp" -> Math.sqrt(xy / divisor);
            case "regr_intercept" -> (sum(ys).doubleValue() - xy / divisor * sum(xs).doubleValue()) / count;
            case "regr_avgx" -> sum(xs).doubleValue() / divisor;
            case "regr_avgy" -> sum(ys).doubleValue() / divisor;
            case "regr_sxx" -> xx / divisor;
            case "regr_syy" -> yy / divisor;
            case "regr_r2" -> yy == 0 ? 1 : xy * xy / (divisor * yy);
            default -> xy / divisor;
        };
        return divisor == 0 ? Scalar.nullOf(DataType.DOUBLE) : Scalar.ofDouble(DataType.DOUBLE, value);
    }

    /** The population covariance times the square of the count, computed exactly. */
    private static double scaledCovariance(List<Scalar> xs, List<Scalar> ys) {
        BigDecimal products = IntStream.range(0, xs.size())
                .mapToObj(i -> exact(xs.get(i)).multiply(exact(ys.get(i))))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return products.multiply(BigDecimal.valueOf(xs.size()))
                .subtract(sum(xs).multiply(sum(ys)))
                .doubleValue();
    }

    private static BigDecimal sum(List<Scalar> values) {
        return values.stream().map(ReferenceAggregates::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal exact(Scalar value) {
        return new BigDecimal(value.asDouble());
    }
}
