package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Collations;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.CollationContext;
import dev.sheaf.sql.parser.SqlParser.MacroOverloadContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds CAST, TRY_CAST, {@code ::} and COLLATE. */
record CastBinder(Scope scope) {
    Expr cast(Expr operand, TypeContext syntax, boolean lenient) {
        DataType type = Types.of(syntax, scope.binding());
        if (type.equals(operand.type().uncollated()) && operand.type().collation() != null) {
            return operand;
        }
        Expr value = lenient ? Conversions.tryCast(operand, type) : convert(operand, type, syntax);
        return new TypeLimits(scope.binding().calls(), lenient).apply(value, syntax);
    }

    /** Bad constant text fails at once, except under TRY, or in a macro, which may test its argument before it casts it. */
    private Expr convert(Expr operand, DataType type, ParserRuleContext syntax) {
        try {
            return Conversions.cast(operand, type);
        } catch (SheafException failure) {
            if (failure.kind() != ErrorKind.DATA || !mayNotBeReached(syntax)) {
                throw failure;
            }
            return SessionZone.cast(operand, type, false);
        }
    }

    private static boolean mayNotBeReached(ParserRuleContext syntax) {
        return Stream.iterate(syntax, Objects::nonNull, ParserRuleContext::getParent)
                .anyMatch(outer -> outer instanceof MacroOverloadContext
                        || (outer instanceof CallContext && Name.of(outer).matches("try")));
    }

    static Expr collate(Expr operand, CollationContext syntax) {
        return Collations.apply(operand, Types.collation(syntax));
    }
}
