package dev.sheaf.cli;

import dev.sheaf.Session;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The {@code --data} option: {@code orders.parquet} and {@code orders/} each become the table {@code orders}. */
final class DataFolder {
    @Option(names = "--data", paramLabel = "DIR", description = "Make a table of each file and subfolder. Repeatable.")
    List<Path> folders = new ArrayList<>();

    void registerIn(Session session, PrintWriter messages) {
        folders.forEach(folder -> register(folder, session, messages));
    }

    /** For a database with many clients, any of which may replace one with a view of its own. */
    void registerAsViewsIn(Session session, PrintWriter messages) {
        for (Path folder : folders) {
            forEachTable(
                    folder,
                    messages,
                    (name, entry) -> session.register(
                            name,
                            session.sql("FROM "
                                    + SqlText.string(entry.toAbsolutePath().toString()))));
        }
    }

    static void register(Path folder, Session session, PrintWriter messages) {
        forEachTable(folder, messages, session::register);
    }

    /** An entry that is no table, such as a README, gets a warning and does not keep the others from being used. */
    private static void forEachTable(Path folder, PrintWriter messages, BiConsumer<String, Path> register) {
        for (Path entry : visibleEntries(folder)) {
            try {
                register.accept(tableName(entry), entry);
            } catch (SheafException e) {
                messages.println("Warning: skipped " + entry.getFileName() + ". "
                        + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            }
        }
    }

    private static List<Path> visibleEntries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !entry.getFileName().toString().matches("[._].*"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw FileErrors.of("Cannot list the folder " + folder, e);
        }
    }

    private static String tableName(Path entry) {
        String name = entry.getFileName().toString();
        int extension = Compression.withoutSuffix(name).lastIndexOf('.');
        return extension < 0 || Files.isDirectory(entry) ? name : name.substring(0, extension);
    }
}
