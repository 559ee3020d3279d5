package dev.sheaf.sqlite;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where Sheaf's dialect departs from SQLite's on purpose. {@code docs/development.md} explains each. */
enum Difference {
    TRIGGERS("TRIGGER", "TRIGGER is not supported");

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
