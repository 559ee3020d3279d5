package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.doubleAt;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import java.util.List;

/** The functions that show a number to people. */
public final class Displays {
    private static final String FULL_BLOCK = "█";
    private static final List<String> EIGHTHS = List.of("", "▏", "▎", "▍", "▌", "▋", "▊", "▉");
    private static final int DEFAULT_BAR_WIDTH = 80;
    private static final int MAX_BAR_WIDTH = 1000;

    private Displays() {}

    public static List<Overload> functions() {
        return List.of(
                function(
                                "bar",
                                "A bar for `x` between a least and a greatest value, in a width of so many characters (80).")
                        .takes(DOUBLE, DOUBLE, DOUBLE)
                        .optionally(DOUBLE)
                        .returns(VARCHAR)
                        .kernel(textPerRow((in, row) -> bar(
                                doubleAt(in[0], row),
                                doubleAt(in[1], row),
                                doubleAt(in[2], row),
                                in.length > 3 ? doubleAt(in[3], row) : DEFAULT_BAR_WIDTH))),
                size(
                        function("format_bytes", "A size such as `1.5 KiB`, rounded towards zero.")
                                .alias("formatreadablesize"),
                        1024,
                        List.of("KiB", "MiB", "GiB", "TiB", "PiB")),
                size(
                        function("formatreadabledecimalsize", "The same in powers of 1,000."),
                        1000,
                        List.of("kB", "MB", "GB", "TB", "PB")));
    }

    private static String bar(double value, double least, double greatest, double width) {
        if (!(width >= 1 && width <= MAX_BAR_WIDTH)) {
            throw KernelErrors.data("The width of a bar must be from 1 to " + MAX_BAR_WIDTH + ", not " + width);
        }
        double length = value <= least ? 0 : value >= greatest ? width : width * (value - least) / (greatest - least);
        int eighths = (int) (length * EIGHTHS.size());
        String bar = FULL_BLOCK.repeat(eighths / EIGHTHS.size()) + EIGHTHS.get(eighths % EIGHTHS.size());
        return bar + " ".repeat(Math.max(0, (int) width - bar.length()));
    }

    private static Overload size(Definition definition, int step, List<String> units) {
        return definition.takes(BIGINT).returns(VARCHAR).neverFails().kernel(textPerRow((in, row) -> {
            long amount = longs(in[0])[row];
            long remainder = 0;
            int unit = -1;
            for (; unit + 1 < units.size() && amount / step != 0; unit++) {
                remainder = Math.abs(amount % step);
                amount /= step;
            }
            return unit < 0
                    ? amount + (Math.abs(amount) == 1 ? " byte" : " bytes")
                    : amount + "." + remainder * 10 / step + " " + units.get(unit);
        }));
    }
}
