package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.ZoneNames;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A cast whose result {@linkplain Casts#dependsOnZone depends on a time zone}, which its second argument names and
 * which is a constant. It is a function of its own, so that no rule for plain casts applies to it.
 */
public record ZonedCast(boolean lenient) implements ScalarFunction {
    public static final List<ZonedCast> ALL = List.of(new ZonedCast(false), new ZonedCast(true));

    public static @Nullable ZonedCast named(String name) {
        return ALL.stream().filter(cast -> cast.name().equals(name)).findFirst().orElse(null);
    }

    @Override
    public String name() {
        return lenient ? "try_cast_in_zone" : "cast_in_zone";
    }

    /** The arguments do not tell the target type, so a cast is never looked up. */
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return null;
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        return cast(call).kernel(call, memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        // Two keys of a map may come to be the same reading.
        return cast(call).canFail(call) || (!lenient && call.result().isNested());
    }

    @Override
    public OptionalLong disorder(CallSite call, int argument) {
        return argument == 0 && cast(call).order(call, 0) == Monotonicity.INCREASING
                ? ZoneArgument.disorder(call, 1)
                : OptionalLong.empty();
    }

    private CastFunction cast(CallSite call) {
        return new CastFunction(
                lenient,
                ZoneNames.named(Objects.requireNonNull(call.constant(1)).asText()));
    }
}
