package dev.sheaf.datasource.write;

import dev.sheaf.datasource.partition.PartitionValues;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.Scalar;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Names the folder of a partition as Hive does: {@code key=value}, percent-escaped into one harmless path segment. */
final class PartitionNames {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PartitionNames() {}

    static String folder(String key, Scalar value) {
        String text = value.isNull() ? NULL : TextForms.format(value);
        if (!value.isNull() && PartitionValues.NULLS.contains(text)) {
            throw new SheafException(
                    ErrorKind.DATA, "Cannot partition by " + key + ": its value '" + text + "' would be read as NULL");
        }
        // Readers pass over names that start with an underscore or a dot, and Windows drops a dot at the end.
        return escape(key).replaceFirst("^_", "%5F").replaceFirst("^\\.", "%2E") + "="
                + escape(text).replaceFirst("\\.$", "%2E");
    }

    private static String escape(String text) {
        var escaped = new StringBuilder();
        for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
            if (next > 0 && (Character.isLetterOrDigit(next) || "-_.".indexOf(next) >= 0)) {
                escaped.append((char) next);
            } else {
                escaped.append('%').append(HEX.toHexDigits(next));
            }
        }
        return escaped.toString();
    }
}
