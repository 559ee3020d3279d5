package dev.sheaf.database.settings;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The settings that all of a database's sessions share, and the values with which each starts its own. Thread-safe. */
public final class DatabaseSettings {
    private final Consumer<Settings> apply;
    private volatile Settings values = Settings.DEFAULTS;

    /** {@code apply} puts changed values into effect. */
    public DatabaseSettings(Consumer<Settings> apply) {
        this.apply = apply;
    }

    public Settings values() {
        return values;
    }

    /** For the application, which holds the database itself. */
    public void set(String name, String text) {
        Setting<?> setting = Setting.named(name);
        change(current -> {
            if (current.isLocked()) {
                throw Settings.locked(setting);
            }
            return current.with(setting, current.parse(setting, text));
        });
    }

    synchronized void change(UnaryOperator<Settings> change) {
        Settings changed = change.apply(values);
        if (!changed.equals(values)) {
            apply.accept(changed);
            values = changed;
        }
    }
}
