package dev.sheaf.database.settings;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The settings among properties that also hold other programs' keys. Pools and tools hand every driver their own, such as
 * {@code user}, {@code ApplicationName} or {@code dbtable}, and no list of those is complete. So a key is taken to be meant
 * for Sheaf if it is a misspelling of a setting's name, or is lower-case words with underscores, as those names are.
 */
public final class SettingProperties {
    private static final String COMMON_KEY_IN_OUR_STYLE = "application_name";
    private static final List<String> NAMES =
            Setting.ALL.stream().map(Setting::name).toList();

    private SettingProperties() {}

    /** The values by name, in an order in which they can all be set. A misspelt name is an error. */
    public static Map<String, String> settingsOf(Properties properties) {
        SortedMap<String, String> settings = new TreeMap<>(Comparator.comparingInt(NAMES::indexOf));
        for (String key : properties.stringPropertyNames()) {
            if (isMeantForSheaf(key) && settings.put(Setting.named(key).name(), properties.getProperty(key)) != null) {
                throw new SheafException(ErrorKind.INVALID, "The setting \"" + key + "\" is given twice");
            }
        }
        return settings;
    }

    private static boolean isMeantForSheaf(String key) {
        return Suggestions.isMisspelling(key, NAMES)
                || (key.matches("[a-z]+(_[a-z]+)+") && !key.equals(COMMON_KEY_IN_OUR_STYLE));
    }
}
