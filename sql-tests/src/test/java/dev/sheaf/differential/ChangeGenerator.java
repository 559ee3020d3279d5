package dev.sheaf.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes statements that change the table {@code t}, whose key is {@code k}, from itself and from the table {@code src}.
 *
 * <p>It keeps to what has one right answer in both engines: no row meets two source rows, and no key is updated, since DuckDB
 * checks keys row by row. Some statements violate a constraint, and must fail in both.
 */
final class ChangeGenerator {
    private final Random random;
    private final int keys;

    /** The number columns that ALTER TABLE has added. */
    private final List<String> added = new ArrayList<>();

    private int names;

    ChangeGenerator(Random random) {
        this.random = random;
        // Most tables are small enough for conflicts to be common, and some span several batches.
        this.keys = random.nextInt(4) == 0 ? 6_000 : 24;
    }

    List<String> setUp() {
        return List.of(
                "CREATE TABLE t (k INTEGER PRIMARY KEY, a BIGINT DEFAULT 7 CHECK (a <> 13), s VARCHAR NOT NULL DEFAULT 'none', b BIGINT)",
                "CREATE TABLE src (k INTEGER, a BIGINT, s VARCHAR)",
                "INSERT INTO t SELECT i, 14 + i % 5, 's' || i % 7, nullif(i % 4, 0) FROM range(0, " + keys
                        + ", 2) r(i)",
                "INSERT INTO src SELECT nullif(i, 0), nullif(i % 11, 3), 'x' || i % 3 FROM range(0, " + keys
                        + ", 3) r(i)");
    }

    /** A change to rows. */
    String change() {
        String statement = pick(
                this::insert,
                this::upsert,
                this::upsert,
                this::update,
                this::update,
                this::delete,
                this::merge,
                this::merge);
        return statement + maybe(4, " RETURNING " + pick("*", "k, s", "k + 1, coalesce(a, b)"));
    }

    /** A change to the definition, which never fails. */
    String alteration() {
        if (added.isEmpty() || random.nextInt(4) == 0) {
            added.add("c" + names++);
            return "ALTER TABLE t ADD COLUMN " + added.getLast() + " INTEGER" + maybe(2, " DEFAULT " + small());
        }
        String column = added.get(random.nextInt(added.size()));
        return "ALTER TABLE t "
                + switch (random.nextInt(5)) {
                    case 0 -> {
                        added.remove(column);
                        yield "DROP COLUMN " + column;
                    }
                    case 1 -> {
                        added.remove(column);
                        added.add("c" + names++);
                        yield "RENAME COLUMN " + column + " TO " + added.getLast();
                    }
                    case 2 -> "ALTER COLUMN " + column + " TYPE BIGINT" + maybe(2, " USING " + column + " % 5 + k");
                    case 3 -> "ALTER COLUMN " + column + " SET DEFAULT " + small();
                    default -> "ALTER COLUMN " + column + " DROP DEFAULT";
                };
    }

    private String insert() {
        return pick(
                () -> "INSERT INTO t (k, a, s) " + values(),
                () -> "INSERT INTO t BY NAME SELECT s, k FROM src WHERE k NOT IN (SELECT k FROM t) AND " + test("src"),
                () -> "WITH fresh AS (SELECT max(k) + 1 AS k FROM t) INSERT INTO t (k) SELECT k FROM fresh");
    }

    private String upsert() {
        String rows = "INTO t (k, a, s) "
                + pick(this::values, () -> "SELECT k + " + small() + ", a, s FROM src WHERE k > 0 AND " + test("src"));
        return pick(
                () -> "INSERT OR IGNORE " + rows,
                () -> "INSERT OR REPLACE " + rows,
                () -> "INSERT " + rows + " ON CONFLICT DO NOTHING",
                () -> "INSERT " + rows + " ON CONFLICT (k) DO UPDATE SET " + assignments("t", "excluded")
                        + maybe(2, " WHERE " + test("t", "excluded")));
    }

    private String update() {
        return pick(
                () -> "UPDATE t SET " + assignments("t") + pick("", " WHERE " + test("t")),
                () -> "UPDATE t AS x SET b = (SELECT max(a) FROM src WHERE src.k = x.k) WHERE " + test("x"),
                () -> "UPDATE t SET " + assignments("t", "src") + " FROM src WHERE " + match() + " AND "
                        + test("t", "src"));
    }

    private String delete() {
        return pick(
                () -> "DELETE FROM t WHERE " + test("t") + " AND k % 3 = " + random.nextInt(3),
                () -> "DELETE FROM t USING src WHERE t.b = src.a AND src.k < 30 AND " + test("t", "src"),
                () -> "DELETE FROM t USING src WHERE " + match() + " AND " + test("t", "src"));
    }

    private String merge() {
        int shift = small();
        String newKey = "src.k + " + shift;
        String clauses = clauses(
                        "MATCHED",
                        () -> test("t", "src"),
                        () -> pick("DELETE", "DO NOTHING", "UPDATE SET " + assignments("t", "src")))
                + clauses(
                        "NOT MATCHED",
                        () -> test("src"),
                        () -> pick(
                                "DO NOTHING",
                                "INSERT (k) VALUES (" + newKey + ")",
                                "INSERT (a, k, s) VALUES (" + number("src") + ", " + newKey + ", src.s)"))
                + maybe(4, " WHEN NOT MATCHED BY SOURCE AND t.k % 7 = " + small() + " THEN DELETE")
                + clauses(
                        "NOT MATCHED BY SOURCE",
                        () -> test("t"),
                        () -> pick("DO NOTHING", "UPDATE SET " + assignments("t")));
        String source = pick(
                "src",
                "(SELECT * FROM src WHERE k > 0) src",
                "(SELECT * FROM src WHERE k > 0 AND " + test("src") + ") src");
        return "MERGE INTO t USING " + source + " ON t.k = " + newKey
                + (clauses.isEmpty() ? " WHEN MATCHED THEN DELETE" : clauses);
    }

    /** Up to two clauses, of which only the last may lack a condition. */
    private String clauses(String rows, Supplier<String> condition, Supplier<String> action) {
        return maybe(2, " WHEN " + rows + " AND " + condition.get() + " THEN " + action.get())
                + maybe(2, " WHEN " + rows + " THEN " + action.get());
    }

    private String match() {
        return "t.k = src.k + " + small();
    }

    private String values() {
        return random.ints(0, keys + 8)
                .distinct()
                .limit(1 + random.nextInt(3))
                .mapToObj(key -> "(" + key + ", " + pick("DEFAULT", "NULL", "" + (10 + small())) + ", "
                        + pick("DEFAULT", "'v'") + ")")
                .collect(joining(", ", "VALUES ", ""));
    }

    private String assignments(String... tables) {
        List<String> all = Stream.concat(Stream.of("a", "b"), added.stream())
                .filter(_ -> random.nextBoolean())
                .map(column -> column + " = " + (random.nextInt(8) == 0 ? "DEFAULT" : number(tables)))
                .toList();
        return all.isEmpty() ? "s = " + text(tables) : String.join(", ", all) + maybe(3, ", s = " + text(tables));
    }

    private String number(String... tables) {
        String column = pick(tables) + "." + pick("a", "k");
        return pick(column + " % 12", column + " % 9 + " + small(), "-" + pick(tables) + ".k", "NULL", "" + small());
    }

    private String text(String... tables) {
        return pick("'w'", "left(" + pick(tables) + ".s || 'y', 6)", "nullif(" + pick(tables) + ".s, 's6')");
    }

    private String test(String... tables) {
        return IntStream.range(0, 1 + random.nextInt(2))
                .mapToObj(_ -> pick(
                        pick(tables) + ".k % " + (2 + random.nextInt(4)) + " = 1",
                        pick(tables) + ".a " + pick("<", ">", "<>") + " " + pick(tables) + ".k % 20",
                        pick(tables) + ".a IS NULL",
                        pick(tables) + ".k = " + random.nextInt(keys),
                        pick(tables) + ".s < " + pick("'s3'", "'x1'")))
                .collect(joining(pick(" AND ", " OR "), "(", ")"));
    }

    private int small() {
        return random.nextInt(6);
    }

    /** The text one time in {@code odds}, and otherwise nothing. */
    private String maybe(int odds, String text) {
        return random.nextInt(odds) == 0 ? text : "";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @SafeVarargs
    private String pick(Supplier<String>... choices) {
        return choices[random.nextInt(choices.length)].get();
    }
}
