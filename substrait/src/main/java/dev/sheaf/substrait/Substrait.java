package dev.sheaf.substrait;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.database.ApiBridge;
import dev.sheaf.database.ClientContext;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanRunner;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.Binder;
import dev.sheaf.substrait.read.CheckedPlan;
import dev.sheaf.substrait.read.PlanReader;
import dev.sheaf.substrait.wire.BinaryPlans;
import dev.sheaf.substrait.wire.JsonPlans;
import dev.sheaf.substrait.write.NamingCatalog;
import dev.sheaf.substrait.write.PlanWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes frames as a Substrait plan, and reads a plan as frames. A plan with several roots is a batch.
 *
 * <pre>{@code
 * byte[] plan = Substrait.toBytes(List.of(revenue, lateOrders));
 * try (Results results = other.executeAll(Substrait.fromBytes(other, plan))) { ... }
 * }</pre>
 *
 * Every method throws {@link SheafException} for what it cannot carry over exactly, and names it.
 */
public final class Substrait {
    /** How a written plan says which row an outer reference reads. */
    public enum OuterReferences {
        /** By {@code rel_anchor} and {@code rel_reference}. It serves every query, but JSON cannot carry it. */
        ANCHORS,
        /**
         * By {@code steps_out}, for older consumers. It cannot serve a lateral join, nor a correlated subtree that is
         * read at several depths.
         */
        STEPS_OUT
    }

    private Substrait() {}

    /** The frames, which belong to one session, as one binary plan with anchors. */
    public static byte[] toBytes(List<DataFrame> frames) {
        return toBytes(frames, OuterReferences.ANCHORS);
    }

    public static byte[] toBytes(List<DataFrame> frames, OuterReferences references) {
        return guard(() -> write(frames, references).toByteArray());
    }

    /** As {@link #toBytes(List)}, in protobuf's JSON. A plan with an outer reference is refused. */
    public static String toJson(List<DataFrame> frames) {
        return toJson(frames, OuterReferences.ANCHORS);
    }

    public static String toJson(List<DataFrame> frames, OuterReferences references) {
        return guard(() -> JsonPlans.print(write(frames, references)));
    }

    /** A frame for each root, over the session's tables. Frames that run in one batch share the plan's subtrees. */
    public static List<DataFrame> fromBytes(Session session, byte[] plan) {
        return guard(() -> read(session, new CheckedPlan(BinaryPlans.parse(plan))));
    }

    /** As {@link #fromBytes}, from protobuf's JSON. */
    public static List<DataFrame> fromJson(Session session, String plan) {
        return guard(() -> read(session, new CheckedPlan(JsonPlans.parse(plan))));
    }

    /** How deep the messages nest is known only after Protobuf has recursed through them. */
    private static <T> T guard(Supplier<T> work) {
        return Failures.guard(() -> {
            DeepStack.requireLarge();
            return work.get();
        });
    }

    private static io.substrait.proto.Plan write(List<DataFrame> frames, OuterReferences references) {
        if (frames.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A Substrait plan needs at least one query");
        }
        ClientContext database = bridge().database(frames.getFirst());
        return database.bind(binder -> {
            // These tables have names, but no rows to take a plan's shape from.
            Binder naming = binder.withCatalog(
                            new NamingCatalog(binder.catalog(), name -> declared(database, binder, name)))
                    .withRunner(PlanRunner.NONE);
            Plan plan = Plan.batch(frames.stream()
                    .map(frame -> bridge().query(frame, database).bind(naming))
                    .toList());
            return PlanWriter.write(plan, binder.calls(), references == OuterReferences.STEPS_OUT);
        });
    }

    private static ApiBridge<Session, DataFrame> bridge() {
        return ApiBridge.get();
    }

    private static Optional<List<Field>> declared(ClientContext database, Binder binder, QualifiedName name) {
        return Optional.ofNullable(database.catalog().view().get(name))
                .filter(entry -> entry.kind() != Statement.Kind.VIEW)
                .map(_ -> binder.table(name).roots().getFirst().fields());
    }

    /** A plan names each zone that it depends on, so it means the same in every session. */
    private static <T> T inUtc(Supplier<T> reading) {
        return SessionZone.within(TimeZone.UTC, reading);
    }

    private static List<DataFrame> read(Session session, CheckedPlan plan) {
        Function<Binder, PlanReader> reader = binder -> inUtc(() -> new PlanReader(plan, binder));
        return plan.results().stream()
                .map(ordinal -> bridge().frame(
                                session,
                                binder -> inUtc(() -> binder.once(reader).query(ordinal))))
                .toList();
    }
}
