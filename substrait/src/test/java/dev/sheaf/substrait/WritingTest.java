package dev.sheaf.substrait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.sheaf.DataFrame;
import dev.sheaf.ExplainMode;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.extension.ArrowOperator;
import dev.sheaf.substrait.Substrait.OuterReferences;
import io.substrait.proto.Expression;
import io.substrait.proto.FilterRel;
import io.substrait.proto.JoinRel;
import io.substrait.proto.Plan;
import io.substrait.proto.PlanRel;
import io.substrait.proto.ReadRel;
import io.substrait.proto.Rel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What other consumers see of a written plan. */
class WritingTest {
    private static final String EXISTS = "SELECT * FROM t WHERE EXISTS (SELECT * FROM t AS i WHERE i.k = t.v)";
    private static final String LATERAL = "SELECT * FROM t, LATERAL (SELECT * FROM t AS i WHERE i.k = t.v)";

    @AutoClose
    private final Session session = Sheaf.open();

    @BeforeEach
    void createTable() {
        session.execute("CREATE TABLE t AS SELECT * FROM (VALUES (1, 2), (2, 3)) AS t(k, v)");
    }

    private List<DataFrame> frames(String sql) {
        return List.of(session.sql(sql));
    }

    private Plan written(String sql) throws InvalidProtocolBufferException {
        return Plan.parseFrom(Substrait.toBytes(frames(sql)));
    }

    private Rel top(String sql) throws InvalidProtocolBufferException {
        return written(sql).getRelationsList().getLast().getRoot().getInput();
    }

    /** The right operand of the filter's comparison. */
    private static Expression.FieldReference.OuterReference outerIn(Rel filter) {
        return filter.getFilter()
                .getCondition()
                .getScalarFunction()
                .getArguments(1)
                .getValue()
                .getSelection()
                .getOuterReference();
    }

    @Test
    void anOuterReferenceNamesTheAnchorOfTheRowThatItReads() throws InvalidProtocolBufferException {
        FilterRel filter = top(EXISTS).getFilter();
        var outer =
                outerIn(filter.getCondition().getSubquery().getSetPredicate().getTuples());
        assertThat(filter.getInput()
                        .getRead()
                        .getCommon()
                        .getUnknownFields()
                        .getField(5)
                        .getVarintList())
                .containsExactly(1L);
        assertThat(outer.getUnknownFields().getField(2).getVarintList()).containsExactly(1L);
        assertThat(outer.getStepsOut()).isZero();
    }

    @Test
    void aLateralJoinIsField24AndHoldsTheAnchor() throws InvalidProtocolBufferException {
        JoinRel join = JoinRel.parseFrom(top(LATERAL)
                .getUnknownFields()
                .getField(24)
                .getLengthDelimitedList()
                .getFirst());
        assertThat(join.getType()).isEqualTo(JoinRel.JoinType.JOIN_TYPE_INNER);
        assertThat(join.getCommon().getUnknownFields().getField(5).getVarintList())
                .containsExactly(1L);
        assertThat(outerIn(join.getRight()).getUnknownFields().getField(2).getVarintList())
                .containsExactly(1L);
    }

    @Test
    void jsonIsRefusedWhereItWouldLoseAField() {
        assertThatThrownBy(() -> Substrait.toJson(frames(EXISTS)))
                .hasMessageContaining("would lose this plan's rel_anchor");
        assertThatThrownBy(() -> Substrait.toJson(frames(LATERAL))).hasMessageContaining("lateral_join");
        assertThat(Substrait.toJson(frames(EXISTS), OuterReferences.STEPS_OUT)).contains("\"stepsOut\": 1");
    }

    @Test
    void stepsOutIsRefusedWhereASubtreeIsReadAtTwoDepths() {
        List<DataFrame> query = frames("""
                SELECT (WITH c AS (SELECT v FROM t AS i WHERE i.k = t.k)
                        SELECT max(v) + (SELECT min(v) FROM c) FROM c) FROM t""");
        assertThatThrownBy(() -> Substrait.toBytes(query, OuterReferences.STEPS_OUT))
                .hasMessageContaining("steps_out would be ambiguous: the readers of the shared subtree c");
        assertThat(Rows.of(
                        Substrait.fromBytes(session, Substrait.toBytes(query)).getFirst()))
                .containsExactlyInAnyOrder("4", "6");
    }

    @Test
    void aCachedFrameIsOneLeadingSubtreeAndIsStillReadOnce() throws InvalidProtocolBufferException {
        DataFrame cached = session.table("t").cache();
        byte[] plan = Substrait.toBytes(List.of(cached.select("k"), cached.select("v"), cached.crossJoin(cached)));
        assertThat(Plan.parseFrom(plan).getRelationsList())
                .extracting(PlanRel::hasRoot)
                .containsExactly(false, true, true, true);
        session.set("sharing", "off");
        assertThat(session.explainAll(Substrait.fromBytes(session, plan), ExplainMode.TEXT))
                .containsOnlyOnce("ScanExec");
    }

    @Test
    void aChainOfSubtreesThatAreEachReadTwiceStaysLinear() throws InvalidProtocolBufferException {
        String chain = IntStream.range(0, 30)
                .mapToObj(i -> ", c%d AS (SELECT a.k FROM c%d a JOIN c%<d b USING (k))".formatted(i + 1, i))
                .collect(Collectors.joining("", "WITH c0 AS (SELECT k FROM t)", " SELECT * FROM c30"));
        Plan plan = written(chain);
        assertThat(plan.getRelationsCount()).isEqualTo(32);
        assertThat(Rows.of(Substrait.fromBytes(session, plan.toByteArray()).getFirst()))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void functionsAreStandardWhereTheirMeaningIs() throws InvalidProtocolBufferException {
        Plan plan = written("""
                SELECT substring(k::VARCHAR, 1, 2), substring('abc', k::BIGINT * 2), md5('a'),
                       month(DATE '2020-01-01' + INTERVAL 1 DAY) FROM t""");
        assertThat(plan.getExtensionsList())
                .extracting(declaration -> {
                    var function = declaration.getExtensionFunction();
                    return plan.getExtensionUrns(function.getExtensionUrnReference() - 1)
                                    .getUrn() + " " + function.getName();
                })
                .containsExactlyInAnyOrder(
                        "extension:io.substrait:functions_string substring:str_i32_i32",
                        "extension:dev.sheaf:functions substring:str_i64",
                        "extension:io.substrait:functions_arithmetic multiply:i64_i64",
                        "extension:dev.sheaf:functions md5:any",
                        "extension:io.substrait:functions_datetime extract:req_req_pts",
                        "extension:io.substrait:functions_datetime add:pts_iday");
    }

    @Test
    void tablesGoByNameAndFilesByUri(@TempDir Path folder) throws InvalidProtocolBufferException {
        Path file = folder.resolve("a b+.parquet");
        session.execute("""
                COPY t TO '%s';
                CREATE EXTERNAL TABLE declared (k BIGINT, v BIGINT) STORED AS PARQUET LOCATION '%<s'""".formatted(file));
        session.register("registered", file);
        for (String name : List.of("t", "registered", "declared")) {
            assertThat(top("FROM " + name).getRead().getNamedTable().getNamesList())
                    .containsExactly(name);
        }
        ReadRel.LocalFiles.FileOrFiles item =
                top("FROM '" + file + "'").getRead().getLocalFiles().getItems(0);
        assertThat(item.getUriFile()).isEqualTo(file.toUri().toString());
        assertThat(item.hasParquet()).isTrue();
    }

    @Test
    void anImportedFrameSeesTheTableAsItIsAtEachExecution() {
        DataFrame count = Substrait.fromJson(session, Substrait.toJson(frames("SELECT count(*) FROM t")))
                .getFirst();
        session.execute("INSERT INTO t VALUES (3, 4)");
        assertThat(Rows.of(count)).containsExactly("3");
    }

    @Test
    void refusesAnOperatorByItsName() {
        DataFrame scored = session.table("t").transform("score", new ArrowOperator.Factory() {
            @Override
            public Schema schema(Schema input) {
                return input;
            }

            @Override
            public ArrowOperator open(ArrowOperator.Context context) {
                return context::emit;
            }
        });
        assertThatThrownBy(() -> Substrait.toBytes(List.of(scored)))
                .hasMessage("Writing the operator score to Substrait is not supported");
    }

    @Test
    void namesWhatItCannotWrite() {
        assertThatThrownBy(() -> written("SELECT unnest([k, v]) FROM t")).hasMessageContaining("UNNEST");
        assertThatThrownBy(() -> written("SELECT list_filter([k], x -> x > v) FROM t"))
                .hasMessageContaining("lambda of list_filter");
        assertThatThrownBy(() -> written("SELECT list(v ORDER BY k) FROM t")).hasMessageContaining("aggregate list");
        assertThatThrownBy(() -> written("WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n FROM r) FROM r"))
                .hasMessageContaining("recursive CTE");
        assertThatThrownBy(() -> written("SELECT sum(v) OVER (ORDER BY k GROUPS 1 PRECEDING) FROM t"))
                .hasMessageContaining("GROUPS");
    }
}
