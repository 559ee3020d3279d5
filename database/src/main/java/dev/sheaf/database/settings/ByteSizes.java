package dev.sheaf.database.settings;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sizes such as {@code 1.5GB}. As in DuckDB, KB, MB, GB and TB are powers of 1000, and KiB to TiB powers of 1024. */
final class ByteSizes {
    private static final String PREFIXES = "kmgt";
    private static final Pattern SIZE = Pattern.compile("([0-9]+(?:\\.[0-9]+)?) *(?:([kmgt])(i)?)?b?");

    private ByteSizes() {}

    /** The positive number of bytes that {@code text} stands for, or null. */
    static @Nullable Long parse(String text) {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return null;
        }
        int power = size.group(2) == null ? 0 : PREFIXES.indexOf(size.group(2)) + 1;
        BigDecimal unit =
                BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024).pow(power);
        BigInteger bytes = new BigDecimal(size.group(1)).multiply(unit).toBigInteger();
        return bytes.signum() > 0 && bytes.bitLength() < Long.SIZE ? bytes.longValue() : null;
    }
}
