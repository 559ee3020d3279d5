package dev.sheaf.datasource.text;

import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.logical.builder.SessionZone;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code compression} and {@code encoding}.
 *
 * @param compression null to go by a file's first bytes
 * @param charset of the files that have no byte order mark
 * @param zone the session's, for a TIMESTAMPTZ that is written without one
 */
public record TextOptions(@Nullable Compression compression, Charset charset, TimeZone zone) {
    public static TextOptions parse(ReadOptions options) {
        return new TextOptions(
                Compression.stated(options).orElse(null),
                options.text("encoding").map(TextOptions::charset).orElse(StandardCharsets.UTF_8),
                SessionZone.current());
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
