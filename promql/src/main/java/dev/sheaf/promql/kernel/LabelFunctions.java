package dev.sheaf.promql.kernel;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.type.OrderKeys;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** The functions that read or make the values of labels. */
public final class LabelFunctions {
    public static final Overload REPLACE = function(
                    "label_replace",
                    "A template, filled from a constant pattern that matches the whole text, or else NULL.")
            .takes(VARCHAR, VARCHAR, VARCHAR)
            .returns(VARCHAR)
            .neverFails()
            .seesNulls()
            .kernelWith(LabelFunctions::replace);

    public static final Overload BUCKET_BOUND = function(
                    "bucket_bound", "A key that sorts as the number in the text does, or NULL if there is none.")
            .takes(VARCHAR)
            .returns(BIGINT)
            .neverFails()
            .seesNulls()
            .kernel(Kernels.perRow(LabelFunctions::bucketBound));

    public static final Overload OF_VALUE = function("value_label", "The shortest decimal form, without an exponent.")
            .takes(DOUBLE)
            .returns(VARCHAR)
            .neverFails()
            .kernel(Kernels.textPerRow((arguments, row) -> format(Kernels.doubleAt(arguments[0], row))));

    public static final Overload NATURAL_ORDER = function(
                    "natural_order", "A key that sorts runs of digits as numbers.")
            .takes(VARCHAR)
            .returns(VARCHAR)
            .neverFails()
            .kernel(Kernels.textPerRow((arguments, row) -> naturalOrder(Kernels.textAt(arguments[0], row))));

    public static final Overload HASH = function("label_hash", "A fraction from 0 to 1 that depends only on the text.")
            .takes(VARCHAR)
            .returns(DOUBLE)
            .neverFails()
            .kernel(Kernels.longPerRow(LabelFunctions::hash));

    /** {@code $$}, or a group as {@code $name} or <code>${name}</code>. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)})");

    private static final Pattern GROUP_NUMBER = Pattern.compile("0|[1-9]\\d{0,7}");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");
    private static final Pattern DIGITS = Pattern.compile("0*(\\d+)");

    /** Each {@code label_replace} can multiply a label's length, outside the memory budget. */
    private static final int MAX_LENGTH = 1_000_000;

    private LabelFunctions() {}

    private static Kernel replace(CallSite call, MemoryReservation memory) {
        RegexMatcher match = LabelMatcher.compile(
                        Objects.requireNonNull(call.constant(1)).asText())
                .matcher(memory);
        String template = Objects.requireNonNull(call.constant(2)).asText();
        return Kernels.perRow((arguments, row, result) -> {
            if (match.reset(arguments[0].isNull(row) ? "" : Kernels.textAt(arguments[0], row))
                    .matches()) {
                String filled = replaceAll(PLACEHOLDER, template, placeholder -> expand(placeholder, match));
                ((BytesVector) result).set(row, filled.getBytes(StandardCharsets.UTF_8));
            } else {
                result.setNull(row);
            }
        });
    }

    /** A group that the pattern lacks, or that took no part in the match, is empty. */
    private static String expand(Matcher placeholder, RegexMatcher match) {
        String name = placeholder.group(1) != null ? placeholder.group(1) : placeholder.group(2);
        if (name == null) {
            return "$";
        }
        int group = GROUP_NUMBER.matcher(name).matches()
                ? Integer.parseInt(name)
                : match.regex().groupNamed(name);
        return group < 0 || group > match.regex().groupCount() ? "" : match.group(group);
    }

    private static String replaceAll(Pattern pattern, String text, Function<Matcher, String> replacement) {
        var replaced = new StringBuilder();
        int copied = 0;
        for (Matcher match = pattern.matcher(text); match.find(); copied = match.end()) {
            replaced.append(text, copied, match.start()).append(replacement.apply(match));
            if (replaced.length() > MAX_LENGTH) {
                throw PromqlErrors.tooLarge(MAX_LENGTH + " characters in a label");
            }
        }
        return replaced.append(text, copied, text.length()).toString();
    }

    private static void bucketBound(FlatVector[] arguments, int row, FlatVector result) {
        String text = arguments[0].isNull(row) ? "" : Kernels.textAt(arguments[0], row);
        double bound;
        if (DECIMAL.matcher(text).matches()) {
            bound = Double.parseDouble(text);
        } else if (INFINITY.matcher(text).matches()) {
            bound = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        } else {
            result.setNull(row);
            return;
        }
        Kernels.longs(result)[row] = OrderKeys.ofDouble(Double.doubleToRawLongBits(bound));
    }

    private static String format(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        return sign + BigDecimal.valueOf(Math.abs(value)).stripTrailingZeros().toPlainString();
    }

    /** Each number follows its length, written in ten digits. */
    private static String naturalOrder(String text) {
        return replaceAll(
                DIGITS,
                text,
                number -> String.format(Locale.ROOT, "%010d%s", number.group(1).length(), number.group(1)));
    }

    private static long hash(FlatVector[] arguments, int row) {
        var text = (BytesVector) arguments[0];
        var checksum = new CRC32C();
        checksum.update(text.data(), text.starts()[row], text.lengths()[row]);
        // A checksum is linear in its text, and the generator mixes that away.
        return Double.doubleToRawLongBits(new SplittableRandom(checksum.getValue()).nextDouble());
    }
}
