package dev.sheaf.database.settings;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value for every setting. Immutable, so a statement keeps the values that it started with. */
public final class Settings {
    public static final Settings DEFAULTS = new Settings(Map.of());

    private final Map<String, Object> changed;

    private Settings(Map<String, Object> changed) {
        this.changed = changed;
    }

    @SuppressWarnings("unchecked") // A value comes only from its own setting's parser.
    public <T> T get(Setting<T> setting) {
        return (T) changed.getOrDefault(setting.name(), setting.defaultValue());
    }

    /** These settings with one changed, or restored to its default if {@code text} is null. */
    public Settings with(String name, @Nullable String text) {
        Setting<?> setting = Setting.named(name);
        if (get(Setting.LOCK_CONFIGURATION)) {
            throw new SheafException(
                    ErrorKind.INVALID, "Cannot change " + setting.name() + ": lock_configuration is on");
        }
        var values = new HashMap<>(changed);
        values.put(setting.name(), text == null ? setting.defaultValue() : confined(setting, setting.parse(text)));
        return new Settings(values);
    }

    /** A setting that names a place for files would otherwise be a way to write outside {@code allowed_paths}. */
    private Object confined(Setting<?> setting, Object value) {
        try {
            return value instanceof Path path ? get(Setting.ALLOWED_PATHS).require(path) : value;
        } catch (IOException e) {
            throw FileErrors.of("Cannot change " + setting.name(), e);
        }
    }
}
