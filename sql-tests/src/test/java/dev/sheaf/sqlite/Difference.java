package dev.sheaf.sqlite;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where Sheaf's dialect departs from SQLite's on purpose. {@code docs/internals/development.md} explains each. */
enum Difference {
    EMPTY_IN_LIST("IN \\(\\)", "^Syntax error"),
    COMPARING_UNLIKE_TYPES("^SELECT x?'\\w+' (NOT )?IN", "^(Cannot convert|Type mismatch)"),
    COLUMN_SET_TWICE("^UPDATE", "is set twice"),
    READING_WHAT_THAT_UPDATE_SETS(
            "^SELECT count\\(\\*\\) FROM t1 WHERE x=[45]$", "^Expected \\[[03]], but got \\[[03]]");

    private final Pattern sql;
    private final Pattern failure;

    Difference(String sql, String failure) {
        this.sql = Pattern.compile(sql);
        this.failure = Pattern.compile(failure);
    }

    static Optional<Difference> explaining(CorpusRecord record, String failure) {
        return Arrays.stream(values())
                .filter(each -> each.sql.matcher(record.sql()).find()
                        && each.failure.matcher(failure).find())
                .findFirst();
    }
}
