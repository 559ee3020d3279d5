package dev.sheaf.sql.parser;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/**
 * Recognizes well-known SQL that the grammar lacks, so that it is called unsupported and not malformed.
 *
 * <p>It looks only where parsing failed. A phrase counts if it includes the offending token or the one before, which
 * the parser may have taken for a name: in {@code FROM t MATCH_RECOGNIZE (...)} the alias is {@code MATCH_RECOGNIZE},
 * and the offender comes after it.
 */
final class UnsupportedSyntax {
    /** A feature that {@code phrases} reveal in a statement whose first word is {@code verb}, or in any if empty. */
    private record Feature(String name, String verb, List<String> phrases) {}

    private static final List<String> STATEMENTS = List.of(
            "ALTER SEQUENCE",
            "ALTER SCHEMA",
            "ALTER INDEX",
            "ALTER TYPE",
            "SAVEPOINT",
            "RELEASE",
            "ROLLBACK TO",
            "SET TRANSACTION",
            "SHOW CREATE",
            "INSTALL",
            "LOAD",
            "GRANT",
            "REVOKE",
            "EXPORT DATABASE",
            "IMPORT DATABASE",
            "SET LOCAL",
            "DEALLOCATE ALL");

    private static final List<String> OBJECTS =
            List.of("DATABASE", "PROCEDURE", "TRIGGER", "MATERIALIZED VIEW", "RECURSIVE VIEW", "DOMAIN");

    private static final List<Feature> FEATURES = List.of(
            anywhere("FOR UPDATE"),
            anywhere("USING KEY"),
            anywhere("LIKE ANY or LIKE ALL", "LIKE ANY", "LIKE ALL", "ILIKE ANY", "ILIKE ALL"),
            within("CREATE TABLE", "The type UNION", "UNION ("),
            anywhere("The type UNION", ":: UNION", "AS UNION ("),
            anywhere("ORDER BY * (write ORDER BY ALL)", "ORDER BY *"),
            anywhere("An empty IN list", "IN ( )"),
            anywhere("BETWEEN ASYMMETRIC (write BETWEEN)", "BETWEEN ASYMMETRIC"),
            anywhere("LATERAL VIEW"),
            anywhere(
                    "ORDER BY inside a ranking function",
                    "RANK ( ORDER BY",
                    "DENSE_RANK ( ORDER BY",
                    "ROW_NUMBER ( ORDER BY",
                    "PERCENT_RANK ( ORDER BY",
                    "CUME_DIST ( ORDER BY"),
            anywhere("NATIONAL CHARACTER (write VARCHAR)", "NATIONAL CHARACTER", "NATIONAL CHAR"),
            anywhere("WITH ROLLUP or WITH CUBE (write GROUP BY ROLLUP (...))", "WITH ROLLUP", "WITH CUBE"),
            anywhere("A type in angle brackets (write INTEGER[] or STRUCT(a INTEGER))", "ARRAY <", "STRUCT <"),
            anywhere("SIMILAR TO with ESCAPE", "SIMILAR TO ' ESCAPE"),
            anywhere("The operator XOR, DIV or RLIKE (write xor(a, b), // or regexp_matches)", "XOR", "DIV", "RLIKE"),
            anywhere("The pipe operator |>", "| >"),
            within("CREATE TABLE", "A table without columns", "( )"),
            within("SELECT", "NOT NULL without IS", "NOT NULL"),
            within("SELECT", "SELECT TOP (write LIMIT)", "SELECT TOP"),
            within("CREATE", "CREATE TABLE ... LIKE", "( LIKE"),
            within("CREATE", "ON COMMIT", "ON COMMIT"),
            within("CREATE", "DELIMITER or COMPRESSION TYPE outside OPTIONS", "DELIMITER '", "COMPRESSION TYPE"),
            within("CREATE INDEX", "An index on an expression, or a partial one", "(", "WHERE"),
            within("CREATE UNIQUE INDEX", "An index on an expression, or a partial one", "(", "WHERE"),
            within("COPY", "COPY with STDIN or STDOUT", "STDIN", "STDOUT"),
            within("SELECT", "SELECT INTO", "INTO"),
            anywhere("A star as a value", ". *"),
            within("CREATE", "A function with RETURNS or LANGUAGE", "RETURNS", "RETURN", "LANGUAGE"),
            anywhere("MATCH_RECOGNIZE", "MATCH_RECOGNIZE ("),
            anywhere("A FOREIGN KEY constraint", "FOREIGN KEY (", "REFERENCES"),
            anywhere("A deferrable constraint", "DEFERRABLE"),
            anywhere("OVERRIDING"),
            anywhere("OWNED BY"),
            within("INSERT", "ON CONFLICT with a partial index", ") WHERE"),
            anywhere("A change inside a query", "( INSERT INTO", "( DELETE FROM", "( UPDATE", "( MERGE INTO"),
            within("DROP", "DROP of several objects of this kind", ","),
            within("TRUNCATE", "TRUNCATE of several tables or with options", ",", "RESTART", "CONTINUE", "CASCADE"),
            within(
                    "ALTER",
                    "This form of ALTER",
                    "DATABASE",
                    "RENAME CONSTRAINT",
                    "SET SCHEMA",
                    "OWNER",
                    "NOT VALID",
                    "SET (",
                    "RESET",
                    "PARTITIONED",
                    "SORTED",
                    "IDENTITY",
                    "GENERATED"),
            within(
                    "COMMENT",
                    "COMMENT ON anything but a table, a view or a column",
                    "INDEX",
                    "SCHEMA",
                    "SEQUENCE",
                    "TYPE",
                    "MACRO",
                    "FUNCTION",
                    "DATABASE",
                    "CONSTRAINT"),
            within("CREATE", "WITH HEADER ROW", "WITH HEADER ROW"),
            within("EXPLAIN", "EXPLAIN with a FORMAT", "FORMAT"),
            within(
                    "EXPLAIN",
                    "EXPLAIN of anything but a query or a change to rows",
                    "CREATE",
                    "COPY",
                    "ALTER",
                    "DROP"));

    private UnsupportedSyntax() {}

    private static Feature anywhere(String name, String... phrases) {
        return new Feature(name, "", phrases.length == 0 ? List.of(name) : List.of(phrases));
    }

    private static Feature within(String verb, String name, String... phrases) {
        return new Feature(name, verb, List.of(phrases));
    }

    static Optional<String> featureAt(List<Token> tokens, int offender) {
        int start = statementStart(tokens, offender);
        return statementAt(tokens, start)
                .or(() -> FEATURES.stream()
                        .filter(feature -> feature.verb().isEmpty() || standsAt(tokens, start, feature.verb()))
                        .filter(feature -> feature.phrases().stream().anyMatch(each -> touches(tokens, offender, each)))
                        .map(Feature::name)
                        .findFirst());
    }

    private static int statementStart(List<Token> tokens, int offender) {
        int start = offender;
        while (start > 0 && tokens.get(start - 1).getType() != SqlLexer.SEMICOLON) {
            start--;
        }
        return start;
    }

    private static Optional<String> statementAt(List<Token> tokens, int start) {
        Stream<String> definitions = OBJECTS.stream()
                .flatMap(object -> Stream.of("CREATE " + object, "CREATE OR REPLACE " + object, "DROP " + object));
        return Stream.concat(STATEMENTS.stream(), definitions)
                .filter(phrase -> standsAt(tokens, start, phrase))
                .findFirst();
    }

    private static boolean touches(List<Token> tokens, int offender, String phrase) {
        int length = phrase.split(" ", -1).length;
        return IntStream.rangeClosed(Math.max(0, offender - length), offender)
                .anyMatch(start -> standsAt(tokens, start, phrase));
    }

    /** In a phrase, a lone quote stands for any string. */
    private static boolean standsAt(List<Token> tokens, int start, String phrase) {
        String[] words = phrase.split(" ", -1);
        return start + words.length <= tokens.size()
                && IntStream.range(0, words.length).allMatch(i -> {
                    Token token = tokens.get(start + i);
                    return words[i].equalsIgnoreCase(token.getType() == SqlLexer.STRING ? "'" : token.getText());
                });
    }
}
