package dev.sheaf.logical.builder;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.function.cast.ZonedCast;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The time zone of the session whose statement this thread is binding. It is UTC outside any.
 *
 * <p>Any expression may need an implicit cast, so the zone is scoped and not handed to each builder. It ends with the
 * binding: a cast or a call that depends on it gets its name as an argument. So plans of different zones differ, and
 * nothing that compares, shares, prunes or runs them knows of sessions. In UTC no argument is added.
 *
 * <p>In New York, {@code year(at)} of a TIMESTAMPTZ is built as {@code year(cast_in_zone(at, 'America/New_York'))}, and
 * {@code date_trunc('day', at)} as {@code date_trunc('day', at, 'America/New_York')}.
 */
public final class SessionZone {
    private static final ScopedValue<TimeZone> CURRENT = ScopedValue.newInstance();

    private SessionZone() {}

    public static TimeZone current() {
        return CURRENT.orElse(TimeZone.UTC);
    }

    public static <T> T within(TimeZone zone, Supplier<T> work) {
        return zone.equals(current())
                ? work.get()
                : ScopedValue.where(CURRENT, zone).call(work::get);
    }

    /** A cast that exists, to another type. */
    public static Expr.Call cast(Expr operand, DataType type, boolean lenient) {
        return current().isUtc() || !Casts.dependsOnZone(operand.type(), type)
                ? new Expr.Call(new Operation.Cast(lenient), List.of(operand), type)
                : new Expr.Call(new Operation.Invoke(new ZonedCast(lenient)), List.of(operand, name()), type);
    }

    /** A call of {@code function}, or one that says the same without depending on the zone. */
    static Expr bind(Expr.Call call, ScalarFunction function, Calls calls) {
        List<Expr> arguments = call.arguments();
        if (current().isUtc()
                || !(Timeline.holdsInstant(call.type())
                        || arguments.stream().anyMatch(each -> Timeline.holdsInstant(each.type())))) {
            return call;
        }
        return switch (function.zoneUse(call.site())) {
            case ZoneUse.None _ -> call;
            case ZoneUse.WallClock _ -> withInstantsAs(DataType.TIMESTAMP, call);
            case ZoneUse.AsText _ -> withInstantsAs(DataType.VARCHAR, call);
            case ZoneUse.AsJson _ -> withInstantsAs(DataType.JSON, call);
            case ZoneUse.Passed(String other) ->
                calls.scalar(
                        other,
                        Stream.concat(arguments.stream(), Stream.of(name())).toList());
        };
    }

    private static Expr withInstantsAs(DataType type, Expr.Call call) {
        List<Expr> arguments = call.arguments().stream()
                .map(each -> Timeline.holdsInstant(each.type()) ? Conversions.cast(each, type) : each)
                .toList();
        return new Expr.Call(call.operation(), arguments, call.type());
    }

    private static Expr name() {
        return new Expr.Literal(Scalar.ofText(current().name()));
    }
}
