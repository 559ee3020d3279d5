package dev.sheaf.engine.differential;

import dev.sheaf.engine.differential.Scope.Source;
import dev.sheaf.engine.differential.Scope.Term;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A few small tables with NULLs and duplicate rows, one of them empty. */
final class Tables {
    private static final List<Term> COLUMNS = List.of(
            new Term("a", Kind.NUMBER),
            new Term("b", Kind.NUMBER),
            new Term("c", Kind.NUMBER),
            new Term("s", Kind.TEXT));
    private static final List<String> DEFINITIONS = List.of(
            "t0 (a INTEGER, b INTEGER, c INTEGER, s VARCHAR)",
            "t1 (a INTEGER, b BIGINT, c BIGINT, s VARCHAR)",
            "t2 (a INTEGER, b INTEGER, c DECIMAL(6,2), s VARCHAR)");

    private Tables() {}

    static List<String> create(Dice dice) {
        var statements = new ArrayList<String>();
        for (int table = 0; table < DEFINITIONS.size(); table++) {
            List<String> rows = dice.several(
                    4, 7, () -> row(COLUMNS.stream().map(Term::kind).toList(), dice));
            rows.add(dice.oneOf(rows));
            statements.add("CREATE OR REPLACE TABLE " + DEFINITIONS.get(table));
            statements.add("INSERT INTO t" + table + " VALUES " + String.join(", ", rows));
        }
        statements.add("CREATE OR REPLACE TABLE vacant (a INTEGER, b INTEGER, c INTEGER, s VARCHAR)");
        return statements;
    }

    /** Sheaf's statements that move the tables into files of tiny row groups, which scans prune and share out. */
    static List<String> moveToParquet(Path folder) {
        var statements = new ArrayList<String>();
        for (int table = 0; table < DEFINITIONS.size(); table++) {
            String file = "'" + folder.resolve("t" + table + ".parquet") + "'";
            statements.add("COPY t" + table + " TO " + file + " (ROW_GROUP_SIZE 2)");
            statements.add("DROP TABLE t" + table);
            statements.add("CREATE EXTERNAL TABLE t" + table + " STORED AS PARQUET LOCATION " + file);
        }
        return statements;
    }

    static Source pick(Dice dice) {
        return new Source(dice.percent(3) ? "vacant" : "t" + dice.below(DEFINITIONS.size()), COLUMNS);
    }

    static String row(List<Kind> kinds, Dice dice) {
        return kinds.stream().map(kind -> kind.literalOrNull(dice)).collect(Collectors.joining(", ", "(", ")"));
    }
}
