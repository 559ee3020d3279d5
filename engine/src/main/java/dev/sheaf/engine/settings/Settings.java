package dev.sheaf.engine.settings;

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
        var values = new HashMap<>(changed);
        values.put(setting.name(), text == null ? setting.defaultValue() : setting.parse(text));
        return new Settings(values);
    }
}
