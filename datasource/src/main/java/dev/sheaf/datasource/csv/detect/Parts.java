package dev.sheaf.datasource.csv.detect;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Refuses files that merging by name would put side by side rather than one below another, as it would the parts of an
 * export that has its header only in the first.
 */
public final class Parts {
    private static final String REMEDY =
            ". If only the first part has a header, name the columns, as in columns = {'id': 'INTEGER', 'town': 'TEXT'}."
                    + " To merge the files as they are, give union_by_name = true";

    private Parts() {}

    public static void requireOneTable(List<CsvFile> files, CsvOptions options) {
        List<CsvFile> parts =
                files.stream().filter(file -> !file.names().isEmpty()).toList();
        int stated = Math.max(
                options.columns().declared().size(), options.columns().names().size());
        Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (CsvFile part : parts) {
            CsvFile first = parts.getFirst();
            String other = "'" + first.text().file().path() + "'";
            if (part.hasHeader() != first.hasHeader() && stated < part.names().size()) {
                String difference =
                        part.hasHeader() ? "it has a header, and %s has none" : "it has no header, and %s has one";
                throw part.text().file().error(difference.replace("%s", other) + REMEDY);
            }
            if (!known.isEmpty() && part.names().stream().noneMatch(known::contains)) {
                throw part.text().file().error("it has no column in common with " + other + REMEDY);
            }
            known.addAll(part.names());
        }
    }
}
