package dev.sheaf.database.settings;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.AllowedPaths;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings as one session sees and changes them. Thread-safe.
 *
 * <p>A locked session changes nothing. Locking it also locks its database, unless it says SESSION, and later sessions
 * then start with its values. A session of a locked database may still narrow its {@code allowed_paths}, lock itself, and
 * repeat a value, as each connection of a pool does with the pool's properties.
 */
public final class SessionSettings {
    private final DatabaseSettings database;
    private volatile Settings own;
    private volatile SortedMap<String, Scalar> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public SessionSettings(DatabaseSettings database) {
        this.database = database;
        this.own = database.values().with(Setting.LOCK_CONFIGURATION, false);
    }

    public <T> T get(Setting<T> setting) {
        return (setting.scope() == Setting.Scope.DATABASE ? database.values() : own).get(setting);
    }

    /** Whether it is kept from some files, or from changing its database. */
    public boolean isConfined() {
        return own.isLocked()
                || database.values().isLocked()
                || !get(Setting.ALLOWED_PATHS).covers(AllowedPaths.ANYWHERE);
    }

    /** Every value as SET would take it, by the setting's name. */
    public Map<String, String> asText() {
        var texts = new LinkedHashMap<String, String>();
        for (Setting<?> setting : Setting.ALL) {
            Object value = get(setting);
            texts.put(
                    setting.name(),
                    value instanceof Enum<?> mode ? mode.name().toLowerCase(Locale.ROOT) : value.toString());
        }
        return texts;
    }

    /** The values of SET VARIABLE as they are now, by their names in any case. Later changes do not show in it. */
    public Map<String, Scalar> variables() {
        return Collections.unmodifiableMap(variables);
    }

    /** Without a {@code value} it removes the variable. Variables are data, so no lock covers them. */
    public synchronized void setVariable(String name, @Nullable Scalar value) {
        var next = new TreeMap<>(variables);
        next.compute(name, (_, _) -> value);
        variables = next;
    }

    /** Without {@code text} it restores the default, which for a session's own setting is the database's value. */
    public synchronized void set(String name, @Nullable String text, boolean sessionOnly) {
        Setting<?> setting = Setting.named(name);
        if (own.isLocked()) {
            throw Settings.locked(setting);
        }
        database.change(shared -> {
            Object value = shared.isLocked() ? permitted(setting, text, shared) : value(setting, text, shared);
            if (setting.scope() == Setting.Scope.DATABASE) {
                return shared.with(setting, value);
            }
            own = own.with(setting, value);
            return own.isLocked() && !sessionOnly && !shared.isLocked() ? shared.withSessionValuesOf(own) : shared;
        });
    }

    /** For a session of the database's own, which no lock covers. It too can only narrow its {@code allowed_paths}. */
    public synchronized void adopt(String name, String text) {
        Setting<?> setting = Setting.named(name);
        own = own.with(setting, own.parse(setting, text));
    }

    private Object value(Setting<?> setting, @Nullable String text, Settings shared) {
        if (text != null) {
            return own.parse(setting, text);
        }
        return setting.scope() == Setting.Scope.DATABASE ? setting.defaultValue() : shared.get(setting);
    }

    private Object permitted(Setting<?> setting, @Nullable String text, Settings shared) {
        Object value;
        try {
            value = value(setting, text, shared);
        } catch (SheafException _) {
            // Its message would tell which paths exist.
            throw Settings.locked(setting);
        }
        boolean isPermitted = value instanceof AllowedPaths paths
                ? own.get(Setting.ALLOWED_PATHS).covers(paths)
                : value.equals(setting.equals(Setting.LOCK_CONFIGURATION) ? true : get(setting));
        if (!isPermitted) {
            throw Settings.locked(setting);
        }
        return value;
    }
}
