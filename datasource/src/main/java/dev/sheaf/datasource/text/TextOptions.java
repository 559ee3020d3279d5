package dev.sheaf.datasource.text;

import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code compression} and {@code encoding}.
 *
 * @param compression null to go by a file's first bytes
 * @param charset of the files that have no byte order mark
 */
public record TextOptions(@Nullable Compression compression, Charset charset) {
    public static TextOptions parse(ReadOptions options) {
        return new TextOptions(
                Compression.stated(options).orElse(null),
                options.text("encoding").map(TextOptions::charset).orElse(StandardCharsets.UTF_8));
    }

    /** Plain UTF-16 is in the byte order of Windows, which writes nearly all of it. */
    private static Charset charset(String name) {
        try {
            Charset named = Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
            return named.equals(StandardCharsets.UTF_16) ? StandardCharsets.UTF_16LE : named;
        } catch (IllegalArgumentException _) {
            throw ReadOptions.invalid("encoding", "must name an encoding, such as 'windows-1252', not '" + name + "'");
        }
    }
}
