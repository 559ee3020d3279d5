package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.Collation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes expressions heed the {@link Collation} of their operands, by comparing keys: under NOCASE, {@code a = 'X'} becomes
 * {@code lower(a) = 'x'}. What is left compares bytes, so bounds, hashes and dynamic filters need no knowledge of it.
 */
public final class Collations {
    private static final Calls BUILT_IN = new Calls(FunctionRegistry.builtIn());

    /** The functions that compare their texts, and give no part of them. */
    private static final Set<String> SEARCHES = Set.of(
            "like",
            "ilike",
            "~~~",
            "contains",
            "starts_with",
            "prefix",
            "ends_with",
            "suffix",
            "strpos",
            "instr",
            "position");

    private static final Pattern SEARCHES_LIST =
            Pattern.compile("contains|(list|array)_(contains|has|position|indexof)");
    private static final Set<String> COUNTS = Set.of("count", "approx_distinct", "approx_count_distinct", "entropy");
    private static final Pattern BY_SECOND_ARGUMENT = Pattern.compile("arg_?(min|max).*|(min|max)_by");
    private static final Pattern COMPARES_VALUES =
            Pattern.compile("mode|median|histogram.*|approx_top_k|.*(quantile|percentile).*");

    private Collations() {}

    /** {@code text COLLATE collation}. */
    public static Expr apply(Expr text, Collation collation) {
        if (!Coercions.isImplicit(Exprs.argument(text), DataType.VARCHAR)
                && text.type().kind() != TypeKind.VARCHAR) {
            throw new SheafException(ErrorKind.INVALID, "Only text has a collation, and " + text.type() + " does not");
        }
        return Conversions.cast(plain(text), DataType.collated(collation));
    }

    /** Whether values of the type can be equal without having the same bytes. */
    public static boolean needsKey(DataType type) {
        return type.detail() instanceof Collation(boolean ignoresCase, boolean ignoresAccents)
                && (ignoresCase || ignoresAccents);
    }

    /** What compares by its bytes as {@code value} does by its collation. Without one, that is the value itself. */
    public static Expr key(Expr value) {
        Collation collation = value.type().collation();
        if (collation == null) {
            return value;
        }
        Expr key = plain(value);
        key = collation.ignoresAccents() ? BUILT_IN.scalar("strip_accents", key) : key;
        key = collation.ignoresCase() ? BUILT_IN.scalar("lower", key) : key;
        return value instanceof Expr.Literal ? new Expr.Literal(Conversions.evaluate(key)) : key;
    }

    static List<Expr> keys(List<Expr> values) {
        return values.stream().map(Collations::key).toList();
    }

    /** The node with keys in place of its collated columns. */
    static PlanNode keys(PlanNode node) {
        var projection = new Projection();
        node.columns().forEach(column -> projection.add(column.name(), key(column.ref())));
        return projection.over(node);
    }

    static boolean occurIn(List<Expr> values) {
        for (Expr value : values) {
            if (value.type().collation() != null) {
                return true;
            }
        }
        return false;
    }

    private static Expr plain(Expr value) {
        if (value.type().collation() == null) {
            return value;
        }
        return value instanceof Expr.Call call
                        && call.operation() instanceof Operation.Cast
                        && call.argument(0).type().kind() == TypeKind.VARCHAR
                ? plain(call.argument(0))
                : Conversions.cast(value, DataType.VARCHAR);
    }

    private static List<Expr> plain(List<Expr> values) {
        return values.stream().map(Collations::plain).toList();
    }

    /** A call with collated arguments. Text that it gives has their collation. */
    static Expr scalar(Calls calls, String name, List<Expr> arguments) {
        if (name.equals("greatest") || name.equals("least")) {
            return extreme(calls, name, Conversions.unify(arguments, "the arguments of " + name));
        }
        Expr inList = listSearch(calls, name, arguments);
        if (inList != null) {
            return inList;
        }
        Expr call = calls.scalar(name, plain(arguments));
        boolean searches = SEARCHES.contains(name)
                && call instanceof Expr.Call search
                && search.argument(0).type().equals(DataType.VARCHAR);
        if (!searches && !call.type().equals(DataType.VARCHAR)) {
            return call;
        }
        DataType type = Conversions.commonType(
                arguments.stream()
                        .filter(each -> each.type().collation() != null)
                        .toList(),
                "the arguments of " + name);
        return searches
                ? calls.scalar(
                        name,
                        arguments.stream()
                                .map(each -> key(Conversions.cast(each, type)))
                                .toList())
                : Conversions.cast(call, type);
    }

    /** A list has no collation, so its texts take that of the one which is sought. Null for any other call. */
    private static @Nullable Expr listSearch(Calls calls, String name, List<Expr> arguments) {
        int position = name.endsWith(" any") ? 1 : 0;
        if ((position == 0 && !SEARCHES_LIST.matcher(name).matches())
                || arguments.size() < 2
                || !arguments.get(position).type().equals(DataType.list(DataType.VARCHAR))) {
            return null;
        }
        DataType type = arguments.get(1 - position).type();
        var keys = new ArrayList<>(keys(arguments));
        keys.set(position, Lambdas.each(arguments.get(position), text -> key(Conversions.cast(text, type))));
        return calls.scalar(name, keys);
    }

    private static Expr extreme(Calls calls, String name, List<Expr> values) {
        values.forEach(value -> requireRepeatable(value, name));
        List<Expr> keys = keys(values);
        Expr position = calls.scalar("list_position", calls.scalar("list_value", keys), calls.scalar(name, keys));
        Expr chosen = calls.scalar("list_extract", calls.scalar("list_value", plain(values)), position);
        return Conversions.cast(chosen, values.getFirst().type());
    }

    /** As {@link #scalar}, for an aggregate. */
    static AggregateCall aggregate(Calls calls, String name, List<Expr> arguments, boolean distinct, Expr filter) {
        var plain = new ArrayList<>(plain(arguments));
        Expr first = arguments.getFirst();
        String function = name;
        boolean isDistinct = distinct;
        if (COUNTS.contains(name)) {
            plain.set(0, key(first));
        } else if ((name.equals("min") || name.equals("max")) && needsKey(first.type())) {
            requireRepeatable(first, name);
            plain.add(1, key(first));
            function = "arg_" + name;
            isDistinct &= arguments.size() > 1;
        } else if (BY_SECOND_ARGUMENT.matcher(name).matches() && arguments.size() > 1) {
            plain.set(1, key(arguments.get(1)));
        }
        if (needsKey(first.type())
                && !COUNTS.contains(name)
                && (isDistinct || COMPARES_VALUES.matcher(name).matches())) {
            throw unsupported(name + (distinct ? " with DISTINCT" : ""));
        }
        AggregateCall call = calls.aggregate(function, plain, isDistinct, filter);
        return call.column().type().equals(DataType.VARCHAR) && first.type().collation() != null
                ? call.defining(Column.fresh(name, first.type()))
                : call;
    }

    private static void requireRepeatable(Expr value, String function) {
        if (Exprs.isVolatile(value) || Subqueries.occurIn(value)) {
            throw unsupported(function + " of a subquery or a volatile expression");
        }
    }

    public static SheafException unsupported(String form) {
        return new SheafException(
                ErrorKind.UNSUPPORTED, form + " is not supported under a collation; use lower(text), or COLLATE \"C\"");
    }
}
