package dev.sheaf.cli;

import dev.sheaf.Session;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The {@code --set} option, for every command that opens a session. */
final class SettingOptions {
    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "Change a setting, such as threads=4. Repeatable.")
    Map<String, String> settings = new LinkedHashMap<>();

    void applyTo(Session session) {
        settings.forEach(session::set);
    }
}
