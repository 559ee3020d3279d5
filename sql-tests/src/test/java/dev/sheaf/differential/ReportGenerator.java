package dev.sheaf.differential;

import java.util.List;
import java.util.function.Function;

/**
 * Writes a batch of related queries, as a dashboard has them. They draw their joins, filters, keys and measures from
 * small pools, so that scans, joins and aggregates recur, and one grouping rolls up into another.
 */
final class ReportGenerator {
    private static final int MOST_QUERIES = 7;
    private static final Source FACTS = Table.source(DataSet.FACTS).as("f");

    private final Dice dice;
    private final Grammar grammar;
    private final List<Subject> subjects;

    /** Joined rows, and what the queries over them have in common. */
    private record Subject(Source rows, List<String> filters, List<Term> keys, List<String> measures) {}

    private ReportGenerator(Dice dice) {
        this.dice = dice;
        grammar = Grammar.withoutSubqueries(dice);
        subjects = dice.several(1, 2, this::subject);
    }

    static List<RandomQuery> generate(Dice dice) {
        var generator = new ReportGenerator(dice);
        // Totals fuse, and groupings roll up, mostly in a batch that has many of them.
        Function<Subject, RandomQuery> shape =
                dice.oneOf(List.of(generator::query, generator::query, generator::totals, generator::grouped));
        return dice.several(1, MOST_QUERIES, () -> shape.apply(dice.oneOf(generator.subjects)));
    }

    private Subject subject() {
        Source rows = joins();
        Scope scope = Scope.EMPTY.withLocal(rows.columns());
        // Keys of one table and measures of another let an aggregate move below the join.
        List<Term> keyColumns = dice.percent(50) ? oneTable(rows) : rows.columns();
        Scope measured =
                dice.percent(60) ? Scope.EMPTY.withLocal(dice.percent(30) ? oneTable(rows) : FACTS.columns()) : scope;
        List<Term> keys = dice.several(1, 4, () -> grammar.values.key(keyColumns)).stream()
                .distinct()
                .toList();
        List<Term> filtered = dice.several(1, 3, () -> dice.oneOf(rows.columns()));
        List<String> filters = dice.several(2, 5, () -> switch (dice.below(5)) {
            case 1 -> grammar.predicates.predicate(scope);
            case 2 -> grammar.predicates.range(keys);
            default -> grammar.predicates.range(filtered);
        });
        List<String> measures = dice.several(
                2,
                5,
                () -> dice.percent(20)
                        ? grammar.aggregates.inexact(measured)
                        : grammar.aggregates.aggregate(Kind.random(dice), measured));
        return new Subject(rows, filters, keys, measures);
    }

    private List<Term> oneTable(Source rows) {
        int width = Table.COLUMNS.size();
        int first = width * dice.below(rows.columns().size() / width);
        return rows.columns().subList(first, first + width);
    }

    /** Most of these joins find at most one row for a fact, and none finds many. */
    private Source joins() {
        Source rows = dice.part(
                "join",
                () -> join(
                        FACTS,
                        55,
                        DataSet.DIMENSION + " d",
                        "f.a = d.id",
                        "f.a = d.id",
                        "f.b = d.b",
                        "f.s = d.s",
                        "f.a = d.id AND f.p = d.p"));
        Source wider = dice.part(
                "join",
                () -> join(
                        rows,
                        25,
                        "t0 t",
                        "f.b = t.id",
                        "f.c = t.c",
                        "f.dt = t.dt",
                        rows.equals(FACTS) ? "f.d = t.a" : "d.a = t.a"));
        return dice.part(
                "join", () -> join(wider, 15, DataSet.FACTS + " g", "f.id = g.id", "f.id = g.id + 1", "f.c = g.id"));
    }

    private Source join(Source left, int chance, String aliased, String... conditions) {
        if (!dice.percent(chance)) {
            return left;
        }
        int gap = aliased.indexOf(' ');
        Source right = Table.source(aliased.substring(0, gap)).as(aliased.substring(gap + 1));
        String type = dice.oneOf("", "", "", "", "", " LEFT", " LEFT", " RIGHT", " FULL");
        return left.joined(
                right,
                left.sql() + type + " JOIN " + right.sql() + " ON " + dice.oneOf(conditions)
                        + dice.maybe(12, () -> " AND " + grammar.predicates.range(right.columns())));
    }

    private RandomQuery query(Subject subject) {
        return switch (dice.below(16)) {
            case 0, 1, 2 -> totals(subject);
            case 3, 4 -> top(subject);
            case 5 -> {
                String column = dice.oneOf(subject.rows().columns()).sql();
                yield unordered("SELECT "
                        + dice.oneOf("min(%s)", "max(%s)", "min(%1$s), max(%1$s), count(%1$s)")
                                .formatted(column) + from(subject));
            }
            case 6 -> unordered("SELECT DISTINCT " + Term.list(keys(subject)) + from(subject));
            case 7 -> unordered("SELECT " + measures(subject) + from(subject, subqueryTest(subject)));
            case 8 -> {
                String items = "SELECT " + measures(subject);
                String groupBy = dice.maybe(50, () -> " GROUP BY " + Term.list(keys(subject)));
                // Means sort too loosely to be compared without keys, so the branches count.
                String select = groupBy.isEmpty() ? items : "SELECT count(*)";
                yield unordered(String.join(" UNION ALL ", dice.several(2, 3, () -> select + from(subject) + groupBy)));
            }
            case 9 -> selfJoinedSummary(subject);
            case 10 -> windowed(subject);
            default -> grouped(subject);
        };
    }

    private RandomQuery totals(Subject subject) {
        return unordered("SELECT " + measures(subject) + from(subject));
    }

    private RandomQuery grouped(Subject subject) {
        List<Term> keys = keys(subject);
        boolean sets = dice.percent(20);
        String sql = "SELECT " + Term.list(keys) + (sets ? ", grouping(" + Term.list(keys) + "), " : ", ")
                + measures(subject)
                + from(subject) + " GROUP BY "
                + (sets ? grammar.aggregates.groupingSets(keys, Scope.EMPTY) : Term.list(keys))
                + dice.maybe(
                        15, () -> " HAVING count(*)" + grammar.predicates.inequality() + dice.oneOf("1", "3", "50"));
        if (sets || !dice.percent(25)) {
            return unordered(sql);
        }
        List<String> order = Scope.concat(dice.several(0, 1, () -> "count(*)"), Term.texts(keys));
        return new RandomQuery(sql + " " + grammar.orderBy(order) + dice.maybe(70, grammar::limit), true);
    }

    private RandomQuery top(Subject subject) {
        List<Term> columns = subject.rows().columns();
        List<Term> order = Scope.concat(
                dice.several(0, 2, () -> grammar.values.key(columns)),
                subject.rows().identity());
        return new RandomQuery(
                "SELECT " + Term.list(dice.several(1, 3, () -> dice.oneOf(columns))) + from(subject) + " "
                        + grammar.orderBy(Term.texts(order)) + dice.maybe(90, grammar::limit),
                true);
    }

    private RandomQuery windowed(Subject subject) {
        Source rows = subject.rows();
        return unordered("SELECT " + Term.list(rows.identity()) + ", "
                + grammar.windows.window(Kind.random(dice), rows, Scope.EMPTY)
                + from(subject)
                + dice.maybe(50, () -> " QUALIFY " + grammar.windows.window(Kind.WHOLE, rows, Scope.EMPTY) + " <= 2"));
    }

    private RandomQuery selfJoinedSummary(Subject subject) {
        String key = dice.oneOf(subject.keys()).sql();
        String summary = "SELECT " + key + " AS k, count(*) AS n" + from(subject) + " GROUP BY " + key;
        return unordered(
                "WITH summary AS " + dice.oneOf("", "MATERIALIZED ", "NOT MATERIALIZED ") + "(" + summary + ") "
                        + dice.oneOf(
                                "SELECT k, n FROM summary WHERE n = (SELECT max(n) FROM summary)",
                                "SELECT l.k, r.n FROM summary l LEFT JOIN summary r ON l.k = r.k AND r.n > 2",
                                "SELECT n, count(*) FROM summary GROUP BY n",
                                "SELECT k, n, sum(n) OVER () FROM summary"));
    }

    /** A test against other rows of the facts or of their dimension. */
    private String subqueryTest(Subject subject) {
        Source other =
                Table.source(dice.oneOf(DataSet.FACTS, DataSet.DIMENSION)).as("o");
        String rows = " FROM " + other.sql() + " WHERE "
                + (dice.percent(70) ? grammar.predicates.range(other.columns()) : "true");
        Term outer = dice.oneOf(subject.rows().columns());
        String inner = grammar.values.pick(outer.kind(), other.columns());
        String correlation = dice.oneOf(" AND o.id = f.a", " AND o.id = f.id + 1", " AND o.a = f.id");
        return switch (dice.below(3)) {
            case 0 -> outer.sql() + dice.oneOf(" IN", " NOT IN") + " (SELECT " + inner + rows + ")";
            case 1 -> dice.oneOf("EXISTS", "NOT EXISTS") + " (SELECT 1" + rows + correlation + ")";
            default ->
                outer.sql() + grammar.predicates.inequality() + "(SELECT " + dice.oneOf("min(", "max(") + inner + ")"
                        + rows + dice.oneOf("", correlation, " AND o.b = f.b") + ")";
        };
    }

    private List<Term> keys(Subject subject) {
        return dice.several(1, 3, () -> dice.oneOf(subject.keys())).stream()
                .distinct()
                .toList();
    }

    private String measures(Subject subject) {
        return String.join(", ", dice.several(1, 3, () -> dice.oneOf(subject.measures())));
    }

    private String from(Subject subject, String... tests) {
        List<String> conjuncts = Scope.concat(dice.several(0, 2, () -> dice.oneOf(subject.filters())), List.of(tests));
        return " FROM " + subject.rows().sql()
                + (conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts));
    }

    private static RandomQuery unordered(String sql) {
        return new RandomQuery(sql, false);
    }
}
