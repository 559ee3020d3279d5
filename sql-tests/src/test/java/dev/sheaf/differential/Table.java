package dev.sheaf.differential;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table's rows, as literals. Every table has the same {@link #COLUMNS}, under types of its own, and a unique id.
 *
 * @param layout the options with which COPY writes it to Parquet, or empty if it stays in memory
 */
record Table(String name, List<String> types, List<String> rows, String layout) {
    static final List<Term> COLUMNS = List.of(
            new Term("a", Kind.WHOLE),
            new Term("b", Kind.WHOLE),
            new Term("c", Kind.WHOLE),
            new Term("id", Kind.WHOLE),
            new Term("d", Kind.DECIMAL),
            new Term("w", Kind.WIDE),
            new Term("e", Kind.EXTREME),
            new Term("x", Kind.FLOAT),
            new Term("s", Kind.TEXT),
            new Term("dt", Kind.DATE),
            new Term("ts", Kind.TIMESTAMP),
            new Term("p", Kind.BOOLEAN),
            new Term("l", Kind.LIST));
    static final Term ID = COLUMNS.get(3);

    static Source source(String name) {
        return new Source(name, COLUMNS, List.of(ID), true);
    }

    Table withRows(List<String> others) {
        return new Table(name, types, others, layout);
    }

    Table inMemory() {
        return new Table(name, types, rows, "");
    }

    /** Statements for either engine. */
    List<String> creation() {
        String definition = IntStream.range(0, COLUMNS.size())
                .mapToObj(i -> COLUMNS.get(i).sql() + " " + types.get(i))
                .collect(Collectors.joining(", ", "CREATE OR REPLACE TABLE " + name + " (", ")"));
        return rows.isEmpty()
                ? List.of(definition)
                : List.of(definition, "INSERT INTO " + name + " VALUES " + String.join(", ", rows));
    }

    /** Sheaf's statements, which follow {@link #creation}. */
    List<String> moveTo(Path folder) {
        String file = "'" + folder.resolve(name + ".parquet") + "'";
        return layout.isEmpty()
                ? List.of()
                : List.of(
                        "COPY " + name + " TO " + file + " (" + layout + ")",
                        "DROP TABLE " + name,
                        "CREATE EXTERNAL TABLE " + name + " STORED AS PARQUET LOCATION " + file);
    }
}
