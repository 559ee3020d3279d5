package dev.sheaf.database.settings;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.MemoryCeiling;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.logical.catalog.DefaultNullOrder;
import dev.sheaf.optimizer.PlannerOptions.Sharing;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.Requests;
import dev.sheaf.storage.TempFolder;
import dev.sheaf.storage.Url;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A setting's name, default and syntax. To add one, declare it here, list it in {@link #ALL} and describe it in
 * {@code docs/reference/sql.md}.
 *
 * @param expected what a value looks like, for the error message
 * @param parser gives null for text that is not a value
 */
public record Setting<T>(
        String name, Scope scope, T defaultValue, String expected, Function<String, @Nullable T> parser) {
    /** Whom a value is for. */
    public enum Scope {
        DATABASE,
        SESSION
    }

    private static final int MAX_THREADS = 1024;
    private static final int MAX_QUERIES = 100_000;

    public static final Setting<Integer> THREADS = new Setting<>(
            "threads",
            Scope.DATABASE,
            Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS),
            "a whole number from 1 to " + MAX_THREADS,
            text -> parseCount(text, MAX_THREADS));

    public static final Setting<Long> MEMORY_LIMIT = new Setting<>(
            "memory_limit",
            Scope.DATABASE,
            MemoryCeiling.JVM.bytes(),
            "a size such as 256MB or 2GiB",
            ByteSizes::parse);

    public static final Setting<CacheSize> COLUMN_CACHE = new Setting<>(
            "column_cache", Scope.DATABASE, CacheSize.AUTO, "auto, off or a size such as 256MB", CacheSize::parse);

    public static final Setting<TempFolder> TEMP_DIRECTORY = new Setting<>(
            "temp_directory",
            Scope.DATABASE,
            TempFolder.DEFAULT,
            "a folder's path",
            text -> isLocation(text) ? TempFolder.of(text) : null);

    public static final Setting<String> DATA_LOCATION = new Setting<>(
            "data_location",
            Scope.DATABASE,
            "",
            "a URL such as s3://bucket/shop, or nothing",
            text -> text.isEmpty() || (Url.isUrl(text) && !text.matches("(?is)https?:.*")) ? text : null);

    public static final Setting<Integer> HTTP_TIMEOUT = new Setting<>(
            "http_timeout",
            Scope.DATABASE,
            (int) Requests.DEFAULT.timeout().toSeconds(),
            "a number of seconds from 1 to 3600",
            text -> parseCount(text, 3600));

    public static final Setting<Integer> HTTP_RETRIES = new Setting<>(
            "http_retries",
            Scope.DATABASE,
            Requests.DEFAULT.retries(),
            "a number from 0 to 100",
            text -> text.equals("0") ? Integer.valueOf(0) : parseCount(text, 100));

    public static final Setting<Long> MAX_TEMP_DIRECTORY_SIZE = new Setting<>(
            "max_temp_directory_size", Scope.DATABASE, 100_000_000_000L, MEMORY_LIMIT.expected(), ByteSizes::parse);

    public static final Setting<Integer> MAX_CONCURRENT_QUERIES = new Setting<>(
            "max_concurrent_queries",
            Scope.DATABASE,
            2000,
            "a whole number from 1 to " + MAX_QUERIES,
            text -> parseCount(text, MAX_QUERIES));

    public static final Setting<Boolean> AGGREGATE_DYNAMIC_FILTER = flag("aggregate_dynamic_filter", Scope.SESSION);
    public static final Setting<Boolean> TOPK_DYNAMIC_FILTER = flag("topk_dynamic_filter", Scope.SESSION);
    public static final Setting<Boolean> JOIN_DYNAMIC_FILTER = flag("join_dynamic_filter", Scope.SESSION);
    public static final Setting<Boolean> PRUNING = flag("pruning", Scope.SESSION);
    public static final Setting<Boolean> INCREMENTAL_INGESTION = flag("incremental_ingestion", Scope.DATABASE);
    public static final Setting<Boolean> RETAIN_RAW_DATA = flag("retain_raw_data", Scope.DATABASE);
    public static final Setting<Sharing> SHARING =
            new Setting<>("sharing", Scope.SESSION, Sharing.AUTO, "auto, always or off", Setting::parseSharing);

    public static final Setting<TimeZone> TIME_ZONE =
            new Setting<>("timezone", Scope.SESSION, TimeZone.UTC, "a time zone", ZoneNames::named);

    public static final Setting<DefaultNullOrder> DEFAULT_NULL_ORDER = new Setting<>(
            DefaultNullOrder.SETTING,
            Scope.SESSION,
            DefaultNullOrder.DEFAULT,
            "nulls_first, nulls_last, nulls_first_on_asc_last_on_desc or nulls_last_on_asc_first_on_desc",
            DefaultNullOrder::parse);

    public static final Setting<AllowedPaths> ALLOWED_PATHS = new Setting<>(
            "allowed_paths",
            Scope.SESSION,
            AllowedPaths.ANYWHERE,
            "paths with commas between them",
            Setting::parseAllowedPaths);

    public static final Setting<Boolean> LOCK_CONFIGURATION =
            new Setting<>("lock_configuration", Scope.SESSION, false, "on or off", Setting::parseFlag);

    /** In an order in which they can all be set: the two that restrict the others come last. */
    public static final List<Setting<?>> ALL = List.of(
            THREADS,
            MEMORY_LIMIT,
            COLUMN_CACHE,
            TEMP_DIRECTORY,
            MAX_TEMP_DIRECTORY_SIZE,
            DATA_LOCATION,
            HTTP_TIMEOUT,
            HTTP_RETRIES,
            MAX_CONCURRENT_QUERIES,
            AGGREGATE_DYNAMIC_FILTER,
            TOPK_DYNAMIC_FILTER,
            JOIN_DYNAMIC_FILTER,
            PRUNING,
            INCREMENTAL_INGESTION,
            RETAIN_RAW_DATA,
            SHARING,
            TIME_ZONE,
            DEFAULT_NULL_ORDER,
            ALLOWED_PATHS,
            LOCK_CONFIGURATION);

    static Setting<?> named(String name) {
        for (Setting<?> setting : ALL) {
            if (setting.name.equalsIgnoreCase(name)) {
                return setting;
            }
        }
        List<String> names = ALL.stream().map(Setting::name).toList();
        throw new SheafException(
                SqlState.UNKNOWN_OBJECT, "Unknown setting \"" + name + "\"" + Suggestions.hint(name, names));
    }

    T parse(String text) {
        T value = parser.apply(text.strip());
        if (value == null) {
            throw new SheafException(
                    ErrorKind.INVALID, "The setting " + name + " must be " + expected + ", not '" + text + "'");
        }
        return value;
    }

    private static Setting<Boolean> flag(String name, Scope scope) {
        return new Setting<>(name, scope, true, "on or off", Setting::parseFlag);
    }

    private static @Nullable Boolean parseFlag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "on", "true", "1" -> true;
            case "off", "false", "0" -> false;
            default -> null;
        };
    }

    private static @Nullable Integer parseCount(String text, int most) {
        int count = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        return count >= 1 && count <= most ? count : null;
    }

    private static boolean isLocation(String text) {
        return !text.isEmpty() && text.indexOf(0) < 0;
    }

    private static @Nullable AllowedPaths parseAllowedPaths(String text) {
        List<String> locations = text.isEmpty()
                ? List.of()
                : Stream.of(text.split(",", -1)).map(String::strip).toList();
        return locations.stream().allMatch(Setting::isLocation) ? AllowedPaths.of(locations) : null;
    }

    private static @Nullable Sharing parseSharing(String text) {
        for (Sharing mode : Sharing.values()) {
            if (mode.name().equalsIgnoreCase(text)) {
                return mode;
            }
        }
        return null;
    }
}
