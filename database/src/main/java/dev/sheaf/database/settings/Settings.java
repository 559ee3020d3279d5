package dev.sheaf.database.settings;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.TempFolder;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** A value for every setting. Immutable. */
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

    boolean isLocked() {
        return get(Setting.LOCK_CONFIGURATION);
    }

    static SheafException locked(Setting<?> setting) {
        return new SheafException(ErrorKind.INVALID, "Cannot change " + setting.name() + ": lock_configuration is on");
    }

    /** {@code value} comes from the setting's own parser. */
    Settings with(Setting<?> setting, Object value) {
        var values = new HashMap<>(changed);
        values.put(setting.name(), value);
        return new Settings(values);
    }

    Settings withSessionValuesOf(Settings other) {
        Settings merged = this;
        for (Setting<?> setting : Setting.ALL) {
            if (setting.scope() == Setting.Scope.SESSION) {
                merged = merged.with(setting, other.get(setting));
            }
        }
        return merged;
    }

    /** A setting that names a place for files would otherwise be a way to write outside {@code allowed_paths}. */
    Object parse(Setting<?> setting, String text) {
        Object value = setting.parse(text);
        if (setting.equals(Setting.DATA_LOCATION) && !text.isEmpty()) {
            get(Setting.ALLOWED_PATHS).requireFolder(text);
        }
        try {
            return value instanceof TempFolder folder ? folder.within(get(Setting.ALLOWED_PATHS)) : value;
        } catch (IOException e) {
            throw FileErrors.of("Cannot change " + setting.name(), e);
        }
    }
}
