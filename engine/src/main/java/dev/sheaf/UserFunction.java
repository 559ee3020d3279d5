package dev.sheaf;

import dev.sheaf.database.function.Body;
import dev.sheaf.database.function.Declaration;
import dev.sheaf.database.function.ParameterType;
import dev.sheaf.extension.Aggregator;
import dev.sheaf.sql.SqlExpression;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * A function written in Java, for {@link Session#register(String, UserFunction...)}. Immutable. Several workers call its
 * code at once, and an exception from it fails the one query.
 *
 * <p>By default a row with a NULL argument never reaches the code, and nothing is assumed of a scalar function's
 * results: see {@link #acceptingNulls} and {@link #pure}.
 */
public final class UserFunction {
    private final Declaration declaration;

    private UserFunction(Declaration declaration) {
        this.declaration = declaration;
    }

    /** A function of one value. A null result is NULL. */
    @SuppressWarnings("unchecked") // Arguments are read as their declared classes.
    public static <A, R> UserFunction scalar(Class<A> parameter, Class<R> result, Function<A, @Nullable R> code) {
        return scalar(List.of(parameter), result, arguments -> code.apply((A) arguments.getFirst()));
    }

    /** A function of two values. */
    @SuppressWarnings("unchecked") // Arguments are read as their declared classes.
    public static <A, B, R> UserFunction scalar(
            Class<A> first, Class<B> second, Class<R> result, BiFunction<A, B, @Nullable R> code) {
        return scalar(
                List.of(first, second), result, arguments -> code.apply((A) arguments.get(0), (B) arguments.get(1)));
    }

    /** A function of any fixed number of values. */
    public static <R> UserFunction scalar(
            List<Class<?>> parameters, Class<R> result, Function<List<Object>, @Nullable R> code) {
        return of(parameters, result, new Body.PerValue(code::apply));
    }

    /**
     * A function of many rows at a time, whose types are spelled as in a CAST. The code gets a vector for each argument,
     * and sets the same positions of the result, which has room for them and starts as all NULL. It must keep neither.
     */
    public static UserFunction batch(
            List<String> parameters, String result, BiConsumer<VectorSchemaRoot, FieldVector> code) {
        List<ParameterType> types = parameters.stream()
                .map(SqlExpression::type)
                .map(ParameterType::of)
                .toList();
        return new UserFunction(new Declaration(types, Object.class, new Body.PerBatch(code))).returning(result);
    }

    /** An aggregate of one value. */
    public static <A, R> UserFunction aggregate(Class<A> parameter, Class<R> result, Aggregator<A, ?, R> code) {
        return of(List.of(parameter), result, new Body.Fold(code, List::getFirst));
    }

    /** An aggregate of any fixed number of values. */
    public static <R> UserFunction aggregate(
            List<Class<?>> parameters, Class<R> result, Aggregator<List<Object>, ?, R> code) {
        return of(parameters, result, new Body.Fold(code, arguments -> arguments));
    }

    private static UserFunction of(List<Class<?>> parameters, Class<?> result, Body body) {
        return new UserFunction(
                new Declaration(parameters.stream().map(ParameterType::of).toList(), result, body));
    }

    /**
     * Promises that equal arguments give equal results, and that calls have no effect that matters. The planner may then
     * fold calls on constants, move and share calls, and make one for each distinct value.
     */
    public UserFunction pure() {
        return new UserFunction(declaration.asPure());
    }

    /** Passes NULL arguments to the code, as nulls. */
    public UserFunction acceptingNulls() {
        return new UserFunction(declaration.acceptingNulls());
    }

    /** Gives the SQL type of a result whose class leaves it open, such as {@code DECIMAL(9,2)} or {@code VARCHAR[]}. */
    public UserFunction returning(String type) {
        return new UserFunction(declaration.returning(SqlExpression.type(type)));
    }

    Declaration declaration() {
        return declaration;
    }
}
