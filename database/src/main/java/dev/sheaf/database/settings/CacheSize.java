package dev.sheaf.database.settings;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The value of {@code column_cache}: at most {@code bytes}, and at most a share of {@code memory_limit}. */
public record CacheSize(long bytes, double shareOfLimit) {
    static final CacheSize AUTO = new CacheSize(Long.MAX_VALUE, 0.25);

    static @Nullable CacheSize parse(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "auto", "on", "true" -> AUTO;
            case "off", "false", "0" -> new CacheSize(0, 0);
            default -> {
                Long bytes = ByteSizes.parse(text);
                yield bytes == null ? null : new CacheSize(bytes, 1);
            }
        };
    }

    @Override
    public String toString() {
        return equals(AUTO) ? "auto" : bytes == 0 ? "off" : Long.toString(bytes);
    }

    public long within(long memoryLimit) {
        return Math.min(bytes, (long) ((double) memoryLimit * shareOfLimit));
    }
}
