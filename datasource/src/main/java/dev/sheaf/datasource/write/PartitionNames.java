package dev.sheaf.datasource.write;

import dev.sheaf.datasource.partition.HiveFolders;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.Scalar;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Names the folder of a partition as Hive does: {@code key=value}, percent-escaped into one harmless path segment. */
final class PartitionNames {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PartitionNames() {}

    static String folder(String key, Scalar value) {
        // Other readers pass over names that start with an underscore, and all over those with a dot.
        return escape(key).replaceFirst("^_", "%5F").replaceFirst("^\\.", "%2E") + "=" + spell(key, value);
    }

    private static String spell(String key, Scalar value) {
        if (value.isNull()) {
            return HiveFolders.DEFAULT_PARTITION;
        }
        String text = TextForms.format(value);
        if (text.equals(HiveFolders.DEFAULT_PARTITION)) {
            throw new SheafException(
                    ErrorKind.DATA, "Cannot partition by " + key + ": its value '" + text + "' would be read as NULL");
        }
        // Unescaped, NULL may be read as no value, and Windows drops a dot at the end.
        return escape(text).replaceFirst("^N(?=ULL$)", "%4E").replaceFirst("\\.$", "%2E");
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
