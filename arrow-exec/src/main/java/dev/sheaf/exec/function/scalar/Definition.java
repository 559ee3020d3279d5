package dev.sheaf.exec.function.scalar;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.ZoneUse;
import dev.sheaf.exec.function.kernel.ZoneArgument;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares one overload, with all that is known of it in one place:
 *
 * <pre>{@code
 * function("radians", "Degrees as radians.")
 *         .takes(DOUBLE).returns(DOUBLE).neverFails().increasing()
 *         .kernel(mapDouble(Math::toRadians))
 * }</pre>
 *
 * <p>What is left unsaid is the safe assumption: the function is strict, can fail, and keeps no order. A kernel may
 * report an overflow as {@link Math#addExact} does, by an ArithmeticException.
 */
public final class Definition {
    private final List<String> names = new ArrayList<>();
    private final String description;
    private final ParameterList parameters = new ParameterList();
    private @Nullable Typing typing;
    private Predicate<CallSite> canFail = _ -> true;
    private Overload.Order order = (_, _) -> Monotonicity.NONE;
    private Overload.Zoning zoning = Overload.Zoning.NONE;
    private boolean isStrict = true;
    private boolean isVolatile;

    private Definition(String name, String description) {
        names.add(name);
        this.description = description;
    }

    /** The description is one line of Markdown for {@code docs/reference/functions.md}. */
    public static Definition function(String name, String description) {
        return new Definition(name, description);
    }

    public Definition alias(String... otherNames) {
        names.addAll(List.of(otherNames));
        return this;
    }

    public Definition takes(DataType... types) {
        return takes(Stream.of(types).map(Parameter::of).toArray(Parameter[]::new));
    }

    public Definition takes(Parameter... required) {
        Stream.of(required).forEach(parameters::addRequired);
        return this;
    }

    public Definition optionally(DataType type) {
        return optionally(Parameter.of(type));
    }

    /** A parameter that a call may leave out, along with those after it. */
    public Definition optionally(Parameter parameter) {
        parameters.addOptional(parameter);
        return this;
    }

    /** Lets a call repeat the last parameter. */
    public Definition repeated() {
        parameters.repeatLast();
        return this;
    }

    public Definition returns(DataType type) {
        return returns(type.toString(), _ -> type);
    }

    public Definition returnsTypeOf(int parameter) {
        return returns(parameters.label(parameter), call -> call.get(parameter).type());
    }

    /** {@code result} sees each argument with its parameter's type, or as it is if it already has that type. */
    public Definition returns(String label, Function<List<Argument>, DataType> result) {
        return typed(new Typing(parameters.toString(), label, arguments -> {
            List<Argument> coerced = parameters.coerce(arguments);
            return coerced == null
                    ? null
                    : new Signature(coerced.stream().map(Argument::type).toList(), result.apply(coerced));
        }));
    }

    /** In place of {@code takes} and {@code returns}, where the parameters' types depend on one another. */
    public Definition typed(Typing rule) {
        typing = rule;
        return this;
    }

    public Definition neverFails() {
        return failsIf(_ -> false);
    }

    public Definition failsIf(Predicate<CallSite> condition) {
        canFail = condition;
        return this;
    }

    /** Never decreases as any one argument grows. */
    public Definition increasing() {
        return ordered((_, _) -> Monotonicity.INCREASING);
    }

    public Definition increasingIn(int parameter) {
        return ordered((_, argument) -> argument == parameter ? Monotonicity.INCREASING : Monotonicity.NONE);
    }

    public Definition ordered(Overload.Order rule) {
        order = rule;
        return this;
    }

    /** How a call with a TIMESTAMPTZ among its arguments, or as its result, heeds the session's zone. */
    public Definition inZone(ZoneUse use) {
        return inZone(_ -> use);
    }

    public Definition inZone(Function<CallSite, ZoneUse> use) {
        zoning = new Overload.Zoning(use, zoning.disorder());
        return this;
    }

    /** Increasing in one parameter but for changes of the clocks, in the zone that another names. */
    public Definition nearlyIncreasingIn(int parameter, int zone) {
        return nearlyIncreasingIn(parameter, zone, _ -> true);
    }

    public Definition nearlyIncreasingIn(int parameter, int zone, Predicate<CallSite> condition) {
        zoning = new Overload.Zoning(
                zoning.use(),
                (call, argument) -> argument == parameter && condition.test(call)
                        ? ZoneArgument.disorder(call, zone)
                        : OptionalLong.empty());
        return this;
    }

    /** The kernel also gets the rows with NULL arguments. */
    public Definition seesNulls() {
        isStrict = false;
        return this;
    }

    public Definition isVolatile() {
        isVolatile = true;
        return this;
    }

    /** Ends the definition with a kernel that all workers share, so it keeps no state. */
    public Overload kernel(Kernel kernel) {
        return kernelFor(_ -> kernel);
    }

    /** Ends the definition with a kernel for each call and worker. A bad constant must not fail before a row does. */
    public Overload kernelFor(Function<CallSite, Kernel> kernels) {
        return kernelWith((call, _) -> kernels.apply(call));
    }

    /** As {@link #kernelFor}, for kernels whose scratch space grows with the values. */
    public Overload kernelWith(Overload.KernelFactory kernels) {
        Typing rule = Objects.requireNonNull(typing, "The definition has no result type");
        return new Overload(
                List.copyOf(names), description, rule, kernels, canFail, order, zoning, isStrict, isVolatile);
    }
}
