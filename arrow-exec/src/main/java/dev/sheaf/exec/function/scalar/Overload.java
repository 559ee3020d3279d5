package dev.sheaf.exec.function.scalar;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A built-in scalar function, as a {@link Definition} declares it. The first name is the one that plans show. */
public record Overload(
        List<String> names,
        String description,
        Typing typing,
        KernelFactory kernels,
        Predicate<CallSite> failure,
        Order ordering,
        Zoning zoning,
        boolean isStrict,
        boolean isVolatile)
        implements ScalarFunction {

    /** See {@link ScalarFunction#kernel}. */
    @FunctionalInterface
    public interface KernelFactory {
        Kernel create(CallSite call, MemoryReservation memory);
    }

    /** See {@link ScalarFunction#order}. */
    @FunctionalInterface
    public interface Order {
        /** That of {@code left - right}. */
        Order DIFFERENCE = (_, argument) -> argument == 0 ? Monotonicity.INCREASING : Monotonicity.DECREASING;

        Monotonicity of(CallSite call, int argument);
    }

    /** See {@link ScalarFunction#zoneUse} and {@link ScalarFunction#disorder}. */
    public record Zoning(Function<CallSite, ZoneUse> use, BiFunction<CallSite, Integer, OptionalLong> disorder) {
        static final Zoning NONE = new Zoning(_ -> ZoneUse.NONE, (_, _) -> OptionalLong.empty());
    }

    @Override
    public String name() {
        return names.getFirst();
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return typing.rule().apply(arguments);
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        Kernel kernel = kernels.create(call, memory);
        return (arguments, rows, result) -> {
            try {
                kernel.apply(arguments, rows, result);
            } catch (ArithmeticException _) {
                throw KernelErrors.overflow("the result of " + name(), call.result());
            }
        };
    }

    @Override
    public boolean canFail(CallSite call) {
        return failure.test(call);
    }

    @Override
    public Monotonicity order(CallSite call, int argument) {
        return ordering.of(call, argument);
    }

    @Override
    public OptionalLong disorder(CallSite call, int argument) {
        return zoning.disorder().apply(call, argument);
    }

    @Override
    public ZoneUse zoneUse(CallSite call) {
        return zoning.use().apply(call);
    }

    /** Unlike a lambda's, the same in every run. */
    @Override
    public int hashCode() {
        return names.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return name();
    }
}
