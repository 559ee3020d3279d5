package dev.sheaf.datasource.partition;

import dev.sheaf.storage.LocalPaths;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the folders of a path that are named {@code key=value}. */
public final class HiveFolders {
    /** How Hive, Spark, Arrow and Sheaf spell NULL. */
    public static final String DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    private static final int ESCAPE_LENGTH = 3;

    private HiveFolders() {}

    /** The values, still escaped, by key in any case. Of two folders with one key, the inner counts. */
    public static SortedMap<String, String> of(String file) {
        String[] names = LocalPaths.names(file);
        var values = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < names.length - 1; i++) {
            String folder = names[i];
            int equals = folder.indexOf('=');
            if (equals > 0) {
                values.put(unescape(folder.substring(0, equals)), folder.substring(equals + 1));
            }
        }
        return values;
    }

    /** Unlike in a URL, {@code +} is itself, and so is a {@code %} that starts no escape or does not give UTF-8. */
    static String unescape(String name) {
        if (name.indexOf('%') < 0) {
            return name;
        }
        byte[] escaped = name.getBytes(StandardCharsets.UTF_8);
        var plain = new ByteArrayOutputStream();
        for (int at = 0; at < escaped.length; ) {
            if (escaped[at] == '%'
                    && at + ESCAPE_LENGTH <= escaped.length
                    && HexFormat.isHexDigit(escaped[at + 1])
                    && HexFormat.isHexDigit(escaped[at + 2])) {
                plain.write(HexFormat.fromHexDigit(escaped[at + 1]) << 4 | HexFormat.fromHexDigit(escaped[at + 2]));
                at += ESCAPE_LENGTH;
            } else {
                plain.write(escaped[at++]);
            }
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(plain.toByteArray()))
                    .toString();
        } catch (CharacterCodingException notEscaped) {
            return name;
        }
    }
}
