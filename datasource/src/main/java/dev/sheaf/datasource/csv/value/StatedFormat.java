package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.function.scalar.time.TimeFormat;
import dev.sheaf.exec.time.TimeZone;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;

/** Dates or timestamps in a format that the user gave. Slower than {@link DateText}: it makes a String of each. */
public final class StatedFormat {
    private final TimeFormat format;

    public StatedFormat(String codes) {
        format = TimeFormat.forParsing(codes);
    }

    /** Microseconds since 1970, if the value is in the format. */
    public OptionalLong read(byte[] bytes, int from, int to) {
        return read(bytes, from, to, TimeZone.UTC);
    }

    /** {@code unstated} is the zone of a value that names none. */
    public OptionalLong read(byte[] bytes, int from, int to, TimeZone unstated) {
        return format.tryParse(new String(bytes, from, to - from, StandardCharsets.UTF_8), unstated);
    }

    /** Whether it has an offset or a zone. */
    public boolean namesInstant() {
        return format.namesInstant();
    }
}
