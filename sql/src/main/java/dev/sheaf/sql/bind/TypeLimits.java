package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Lambdas;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Operands;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.ScalarTypeContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * Holds values to what the spelling of a type says beyond the type itself: the digits of {@code TIMESTAMP(3)}, the range of
 * {@code UTINYINT} and the length of {@code FLOAT[3]}, at any depth.
 *
 * @param lenient whether a value that does not fit becomes NULL, and is no error
 */
record TypeLimits(Calls calls, boolean lenient) {
    static boolean occurIn(TypeContext syntax) {
        return occurIn(syntax, syntax.listSuffix().size());
    }

    /** In the type with only its first so many list suffixes. */
    private static boolean occurIn(TypeContext syntax, int lists) {
        ScalarTypeContext scalar = syntax.scalarType();
        return syntax.listSuffix().stream().limit(lists).anyMatch(suffix -> suffix.INTEGER() != null)
                || syntax.type().stream().anyMatch(TypeLimits::occurIn)
                || (scalar != null
                        && (Types.unsignedBits(scalar) > 0
                                || Types.secondDigits(scalar).isPresent()));
    }

    /** What a {@link ColumnDefinition} keeps of its type. */
    static @Nullable String textOf(@Nullable TypeContext syntax) {
        return syntax != null && occurIn(syntax) ? Syntax.source(syntax) : null;
    }

    /** {@code value} has the type already. */
    Expr apply(Expr value, TypeContext syntax) {
        return apply(value, syntax, syntax.listSuffix().size());
    }

    private Expr apply(Expr value, TypeContext syntax, int lists) {
        if (!occurIn(syntax, lists)) {
            return value;
        }
        if (lists > 0) {
            TerminalNode length = syntax.listSuffix(lists - 1).INTEGER();
            Expr list = length == null ? value : ofLength(value, Types.parameter(length));
            return occurIn(syntax, lists - 1) ? Lambdas.each(list, element -> apply(element, syntax, lists - 1)) : list;
        }
        if (syntax.MAP() != null) {
            return calls.scalar(
                    "map_from_entries",
                    Lambdas.each(calls.scalar("map_entries", value), entry -> struct(entry, syntax)));
        }
        return syntax.scalarType() == null ? struct(value, syntax) : scalar(value, syntax.scalarType());
    }

    private Expr scalar(Expr value, ScalarTypeContext syntax) {
        int bits = Types.unsignedBits(syntax);
        if (bits == 0) {
            return Conversions.rounded(value, Types.secondDigits(syntax));
        }
        Expr checked = calls.scalar("check_unsigned", value, Exprs.bigint(bits));
        return lenient ? SpecialCalls.attempt(checked) : checked;
    }

    private Expr ofLength(Expr value, int length) {
        return Operands.in(operands -> {
            Supplier<Expr> list = operand(value, operands);
            Expr differs =
                    Predicates.compare(Comparison.NOT_EQUAL, calls.scalar("len", list.get()), Exprs.bigint(length));
            Expr outcome = lenient ? Exprs.nullOf(value.type()) : calls.scalar("error", misfit(list.get(), length));
            return Choices.caseWhen(List.of(new Choices.Branch(differs, outcome)), list.get());
        });
    }

    /** Repeated if it is plain, so that GROUP BY finds its key. A chain of such casts would then multiply at each step. */
    private static Supplier<Expr> operand(Expr value, Operands operands) {
        boolean isPlain = !Exprs.anyMatch(
                value,
                part -> part instanceof Expr.Subquery
                        || (part instanceof Expr.Call call && call.operation() instanceof Operation.Case));
        return isPlain ? operands.add(() -> value) : operands.addOnce(value);
    }

    private Expr misfit(Expr list, int length) {
        return calls.scalar(
                "concat",
                Literals.text("Cannot convert a list of length "),
                calls.scalar("len", list),
                Literals.text(" to " + list.type().element() + "[" + length + "]"));
    }

    private Expr struct(Expr value, TypeContext syntax) {
        var nested = new NestedValues(calls);
        List<String> names = value.type().children().stream().map(Field::name).toList();
        return Operands.in(operands -> {
            Supplier<Expr> struct = operand(value, operands);
            List<Expr> fields = IntStream.range(0, names.size())
                    .mapToObj(i -> apply(nested.field(struct.get(), names.get(i)), syntax.type(i)))
                    .toList();
            return Exprs.when(Exprs.not(Exprs.isNull(struct.get())), nested.struct(names, fields));
        });
    }
}
