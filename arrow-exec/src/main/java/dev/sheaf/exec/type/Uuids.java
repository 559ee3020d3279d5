package dev.sheaf.exec.type;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A UUID is stored as its 16 bytes in the order of its text. So it sorts as that does, and as in Parquet and Arrow. */
public final class Uuids {
    public static final int BYTES = 16;

    private static final int DIGITS_PER_GROUP = 4;

    private Uuids() {}

    public static byte[] toBytes(UUID id) {
        return ByteBuffer.allocate(BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
    }

    public static UUID of(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new UUID(halves.getLong(), halves.getLong());
    }

    /** Reads what PostgreSQL does: 32 digits of either case, a hyphen after any four, and perhaps braces. Else null. */
    public static byte @Nullable [] parse(String text) {
        int braces = text.startsWith("{") && text.endsWith("}") ? 1 : 0;
        int end = text.length() - braces;
        int at = braces;
        var bytes = new byte[BYTES];
        for (int digit = 0; digit < 2 * BYTES; digit++, at++) {
            if (digit > 0 && digit % DIGITS_PER_GROUP == 0 && at < end && text.charAt(at) == '-') {
                at++;
            }
            if (at >= end || !HexFormat.isHexDigit(text.charAt(at))) {
                return null;
            }
            bytes[digit / 2] = (byte) (bytes[digit / 2] << 4 | HexFormat.fromHexDigit(text.charAt(at)));
        }
        return at == end ? bytes : null;
    }
}
