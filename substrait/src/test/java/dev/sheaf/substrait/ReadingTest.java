package dev.sheaf.substrait;

import static dev.sheaf.substrait.Json.I32;
import static dev.sheaf.substrait.Json.T;
import static dev.sheaf.substrait.Json.anchored;
import static dev.sheaf.substrait.Json.call;
import static dev.sheaf.substrait.Json.exists;
import static dev.sheaf.substrait.Json.field;
import static dev.sheaf.substrait.Json.filter;
import static dev.sheaf.substrait.Json.invocation;
import static dev.sheaf.substrait.Json.join;
import static dev.sheaf.substrait.Json.literal;
import static dev.sheaf.substrait.Json.outer;
import static dev.sheaf.substrait.Json.plan;
import static dev.sheaf.substrait.Json.project;
import static dev.sheaf.substrait.Json.read;
import static dev.sheaf.substrait.Json.reference;
import static dev.sheaf.substrait.Json.root;
import static dev.sheaf.substrait.Json.subtree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.DataFrame;
import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans as other producers write them. */
class ReadingTest {
    private static final String U = read("u", "'k'", I32);
    private static final String TRUE = literal("boolean", true);

    @AutoClose
    private final Session session = Sheaf.open();

    @BeforeEach
    void createTables() {
        session.execute("""
                CREATE TABLE t AS SELECT * FROM (VALUES (1, 10), (2, 20), (2, 25), (3, NULL)) AS t(k, v);
                CREATE TABLE u AS SELECT * FROM (VALUES (2), (4), (NULL)) AS u(k);
                CREATE TABLE words AS SELECT 'seven' AS word, '7' AS digits, DATE '2024-02-29' AS day""");
    }

    private List<String> rows(String plan) {
        return Rows.of(Substrait.fromJson(session, plan).getFirst());
    }

    private void assertRefused(String plan, ErrorKind kind, String message) {
        assertThatThrownBy(() -> rows(plan))
                .isInstanceOfSatisfying(
                        SheafException.class, e -> assertThat(e.kind()).isEqualTo(kind))
                .hasMessageContaining(message);
    }

    /** The rows of u whose key is the outer row's first field. */
    private static String matching(String kind, int number) {
        return filter(U, call(0, field(0), outer(kind, number, 0)));
    }

    private String value(String function, String... arguments) {
        String one = "{'read':{'baseSchema':{},'virtualTable':{'values':[{}]}}}";
        return rows(plan(List.of(function), root(project(one, call(0, arguments)))))
                .getFirst();
    }

    @Test
    void matchesNamesInAnyCaseAndOrderAndCastsToTheDeclaredTypes() {
        String words = read("WORDS", "'DAY','Digits'", "{'timestamp':{}},{'decimal':{'precision':4,'scale':2}}");
        assertThat(rows(plan(root(words)))).containsExactly("2024-02-29 00:00:00 7.00");
    }

    @Test
    void readsAViewWithItsOwnSubtreesBesideThePlans() {
        session.execute("CREATE VIEW w AS WITH c AS MATERIALIZED (SELECT k FROM u) FROM c UNION ALL FROM c");
        String both = join("join", "INNER", reference(0), read("w", "'k'", I32), call(0, field(0), field(2)));
        assertThat(rows(plan(subtree(T), root(both))))
                .containsExactlyInAnyOrder("2 20 2", "2 20 2", "2 25 2", "2 25 2");
    }

    @Test
    void resolvesFunctionsOfAPlanWithExtensionUris() {
        String plan = plan(root(filter(U, call(0, field(0), literal("i64", 4)))))
                .replace(
                        "{\"extensions\"",
                        "{\"extensionUris\":[{\"extensionUriAnchor\":1,\"uri\":\"/functions_comparison.yaml\"}],\"extensions\"")
                .replace("\"functionAnchor\"", "\"extensionUriReference\":1,\"functionAnchor\"");
        assertThat(rows(plan)).containsExactly("4");
    }

    @Test
    void aReferenceMayPointAtARootOrAheadAndKeepsItsOrder() {
        String sorted =
                "{'sort':{'common':{'emit':{'outputMapping':[0]}},'input':%s,'sorts':[{'expr':%s,'direction':%s}]}}"
                        .formatted(T, field(1), "'SORT_DIRECTION_DESC_NULLS_LAST'");
        String first = "{'root':{'names':['first'],'input':{'fetch':{'count':3,'input':%s}}}}".formatted(reference(1));
        List<DataFrame> frames =
                Substrait.fromJson(session, plan(first, "{'root':{'names':['all'],'input':%s}}".formatted(sorted)));
        assertThat(frames)
                .extracting(frame -> frame.columns().getFirst().name())
                .containsExactly("first", "all");
        try (Results results = session.executeAll(frames)) {
            assertThat(Rows.of(results.get(0))).containsExactly("2", "2", "1");
            assertThat(Rows.of(results.get(1))).containsExactly("2", "2", "1", "3");
        }
    }

    @Test
    void theRootsOfABatchSeeOneEvaluationOfTheirSubtree() {
        String plan = plan(List.of("random:"), subtree(project(U, call(0))), root(reference(0)), root(reference(0)));
        try (Results results = session.executeAll(Substrait.fromJson(session, plan))) {
            assertThat(Rows.of(results.get(0))).hasSize(3).hasSameElementsAs(Rows.of(results.get(1)));
        }
    }

    @Test
    void anAnchorMayBeOnTheInputOnItsHostOrFurtherDown() {
        String test = exists(matching("relReference", 7));
        for (String rel : List.of(
                filter(anchored(7, T), test),
                anchored(7, filter(T, test)),
                filter(filter(anchored(7, T), TRUE), test))) {
            assertThat(rows(plan(root(rel)))).containsExactlyInAnyOrder("2 20", "2 25");
        }
        assertThat(rows(plan(subtree(anchored(7, T)), root(filter(reference(0), test)))))
                .hasSize(2);
    }

    @Test
    void aCorrelatedSubtreeIsReadAtTwoDepthsByAnchorAndIsAmbiguousBySteps() {
        String twice = filter(anchored(7, T), exists(filter(reference(0), exists(reference(0)))));
        assertThat(rows(plan(subtree(matching("relReference", 7)), root(twice))))
                .containsExactlyInAnyOrder("2 20", "2 25");
        assertRefused(
                plan(subtree(matching("stepsOut", 1)), root(twice)),
                ErrorKind.INVALID,
                "steps_out is ambiguous in the shared subtree 0");
    }

    @Test
    void twoSubqueriesOfOneRelationMayReadOneCorrelatedSubtree() {
        String twice = project(T, exists(reference(0)), exists(reference(0)));
        assertThat(rows(plan(subtree(matching("stepsOut", 1)), root(twice))))
                .containsExactlyInAnyOrder(
                        "1 10 false false", "2 20 true true", "2 25 true true", "3 null false false");
    }

    @ParameterizedTest
    @CsvSource({"relReference,9", "stepsOut,1"})
    void aLateralJoinLendsItsLeftRow(String kind, int number) {
        assertThat(rows(plan(root(anchored(9, join("lateralJoin", "LEFT", T, matching(kind, number), TRUE))))))
                .containsExactlyInAnyOrder("1 10 null", "2 20 2", "2 25 2", "3 null null");
    }

    @ParameterizedTest
    @CsvSource({
        "RIGHT, 2 20 2;2 25 2;null null 4;null null null",
        "RIGHT_SEMI, 2",
        "RIGHT_ANTI, 4;null",
        "LEFT_SINGLE, 1 10 null;2 20 2;2 25 2;3 null null",
        "LEFT_MARK, 1 10 null;2 20 true;2 25 true;3 null null",
        "RIGHT_MARK, 2 true;4 false;null null"
    })
    void joinsOfEachType(String type, String expected) {
        assertThat(rows(plan(root(join("join", type, T, U, call(0, field(0), field(2)))))))
                .containsExactlyInAnyOrder(expected.split(";", -1));
    }

    @Test
    void groupingSetsGiveTheNumberOfTheSetAndAnIntegerAverageIsTruncated() {
        String aggregate = """
                {'aggregate':{'input':%s,'groupings':[{'groupingExpressions':[%s]},{}],
                 'measures':[{'measure':{%s,'outputType':%s}},{'measure':{%s}}]}}""".formatted(T, field(0), invocation(0, field(0)), I32, invocation(1, field(1)));
        assertThat(rows(plan(List.of("avg:i32", "sum0:i32"), root(aggregate))))
                .containsExactlyInAnyOrder("1 1 10 0", "2 2 45 0", "3 3 0 0", "null 2 55 1");
        String below = "{'aggregate':{'input':%s,'measures':[{'measure':{%s,'outputType':%s}}]}}"
                .formatted(filter(T, call(1, field(0), literal("i32", 3))), invocation(0, field(0)), I32);
        assertThat(rows(plan(List.of("avg:i32", "lt:any_any"), root(below)))).containsExactly("1");
    }

    @Test
    void aWindowRelationWithoutBoundsSeesItsWholePartition() {
        String window = "{'window':{'input':%s,'partitionExpressions':[%s],'windowFunctions':[{%s}]}}"
                .formatted(T, field(0), invocation(0, field(1)));
        assertThat(rows(plan(List.of("sum:i32"), root(window))))
                .containsExactlyInAnyOrder("1 10 10", "2 20 45", "2 25 45", "3 null null");
    }

    @Test
    void standardFunctionsKeepTheirStandardMeanings() {
        String absent = literal("null", I32);
        String moment = literal("precisionTimestamp", "{'precision':6,'value':'86407123456'}");
        assertThat(value("least:any", literal("i32", 1), absent)).isEqualTo("null");
        assertThat(value("least_skip_null:any", literal("i32", 1), absent)).isEqualTo("1");
        assertThat(value("logb:fp64_fp64", literal("fp64", 8), literal("fp64", 2)))
                .isEqualTo("3.0");
        assertThat(value("concat:str", literal("string", "'a'"), literal("null", "{'string':{}}")))
                .isEqualTo("null");
        assertThat(value("xor:bool_bool", TRUE, TRUE)).isEqualTo("false");
        assertThat(value("extract:req_pts", "MILLISECOND", moment)).isEqualTo("123");
        assertThat(value("extract:req_pts", "MICROSECOND", moment)).isEqualTo("456");
        assertThat(value("extract:req_req_pts", "DAY", "ZERO", moment)).isEqualTo("1");
        assertThat(value("extract:req_req_pts", "SUNDAY_DAY_OF_WEEK", "ONE", moment))
                .isEqualTo("6");
    }

    @Test
    void readsExpressionsDeeperThanProtobufsOwnLimit() {
        String sum = field(0);
        for (int i = 0; i < 100; i++) {
            sum = call(0, sum, literal("i32", 1));
        }
        assertThat(rows(plan(List.of("add:i32_i32"), root(project(U, sum))))).contains("2 102");
    }

    @Test
    void namesADanglingOrCyclicOrdinal() {
        assertRefused(plan(root(reference(5))), ErrorKind.INVALID, "dangling subtree_ordinal 5");
        assertRefused(plan(subtree(reference(-1)), root(T)), ErrorKind.INVALID, "dangling subtree_ordinal -1");
        assertRefused(plan(root(reference(0))), ErrorKind.INVALID, "cyclic subtree_ordinal 0");
        assertRefused(
                plan(subtree(reference(1)), subtree(filter(T, exists(reference(0)))), root(reference(0))),
                ErrorKind.INVALID,
                "relation 0 reads 1 reads 0");
    }

    @Test
    void namesAnUnknownDuplicateOrMisplacedAnchor() {
        String test = exists(matching("relReference", 7));
        assertRefused(plan(root(filter(T, test))), ErrorKind.INVALID, "unknown rel_anchor 7");
        assertRefused(plan(root(anchored(7, T)), root(anchored(7, U))), ErrorKind.INVALID, "duplicate rel_anchor 7");
        assertRefused(plan(root(anchored(0, T))), ErrorKind.INVALID, "rel_anchor 0");
        assertRefused(plan(root(filter(T, test)), root(anchored(7, U))), ErrorKind.INVALID, "field 0 of rel_anchor 7");
        assertRefused(plan(root(join("lateralJoin", "INNER", T, U, TRUE))), ErrorKind.INVALID, "no rel_anchor");
        assertRefused(plan(root(filter(T, exists(matching("stepsOut", 2))))), ErrorKind.INVALID, "steps_out 2");
    }

    @Test
    void namesAColumnThatIsMissingOrCannotBeCast() {
        assertRefused(plan(root(read("nowhere", "'k'", I32))), ErrorKind.NAME, "nowhere");
        assertRefused(plan(root(read("t", "'z'", I32))), ErrorKind.NAME, "column z in the table t");
        assertRefused(plan(root(read("words", "'day'", I32))), ErrorKind.INVALID, "column day of words from DATE");
        assertRefused(plan(root(read("words", "'word'", I32))), ErrorKind.DATA, "column word of words from VARCHAR");
        assertRefused(plan(root(project(T, field(2)))), ErrorKind.INVALID, "no field 2");
    }

    @Test
    void namesWhatIsUnsupported() {
        String odd = project(T, call(0, field(0), field(0)));
        assertRefused(plan(root("{'exchange':{'input':%s}}".formatted(T))), ErrorKind.UNSUPPORTED, "relation exchange");
        assertRefused(plan(root("{'teleport':{}}")), ErrorKind.UNSUPPORTED, "field teleport of Rel");
        assertRefused(plan(List.of("frob:i32_i32"), root(odd)), ErrorKind.UNSUPPORTED, "function frob:i32_i32");
        assertRefused(plan(List.of(), root(odd)), ErrorKind.INVALID, "unknown function anchor 0");
        assertRefused(plan(root(read("t", "'k'", "{'userDefined':{}}"))), ErrorKind.UNSUPPORTED, "type user_defined");
        assertRefused(
                plan(
                        List.of("add:i32_i32"),
                        root(odd.replace(
                                "'arguments'",
                                "'options':[{'name':'overflow','preference':['SATURATE']}],'arguments'"))),
                ErrorKind.UNSUPPORTED,
                "overflow = [SATURATE]");
        assertRefused(
                plan(root(T.replace(
                        "'baseSchema'", "'advancedExtension':{'enhancement':{'@type':'x/y.Z'}},'baseSchema'"))),
                ErrorKind.UNSUPPORTED,
                "enhancement x/y.Z");
    }

    @Test
    void refusesWhatIsNoPlan() {
        assertRefused("{\"relations\": [", ErrorKind.SYNTAX, "not a Substrait plan");
        assertRefused("{}", ErrorKind.INVALID, "no relations");
        assertThatThrownBy(() -> Substrait.fromBytes(session, new byte[] {26, 9, 1}))
                .hasMessageContaining("not a Substrait plan");
    }
}
