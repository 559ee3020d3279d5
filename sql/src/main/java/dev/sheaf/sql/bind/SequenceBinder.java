package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.SequenceDefinition;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.CreateSequenceContext;
import dev.sheaf.sql.parser.SqlParser.SequenceOptionContext;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Binds the options of a sequence, which CREATE SEQUENCE or an identity column gives. */
record SequenceBinder(Environment environment) {
    Statement create(CreateSequenceContext syntax) {
        QualifiedName name = new TableNames(environment.binding()).created(syntax.createPrefix(), syntax.newName());
        return new Statement.CreateSequence(
                name.in(QualifiedName.Space.SEQUENCE),
                definition(syntax.sequenceOption(), DataType.BIGINT),
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()));
    }

    /** {@code columnType} bounds its values, unless the options name a type. */
    SequenceDefinition definition(List<SequenceOptionContext> options, DataType columnType) {
        var given = new HashMap<Integer, SequenceOptionContext>();
        for (SequenceOptionContext option : options) {
            if (given.put(option.kind.getType(), option) != null) {
                throw Errors.invalid("The option " + option.kind.getText().toUpperCase(Locale.ROOT)
                        + " of a sequence is given twice");
            }
        }
        SequenceOptionContext as = given.get(SqlLexer.AS);
        DataType type = as == null ? columnType : Types.of(as.type(), environment.binding());
        long largest = switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            case BIGINT -> Long.MAX_VALUE;
            default -> throw Errors.invalid("A sequence gives integers, not values of type " + type);
        };
        long increment = number(given.get(SqlLexer.INCREMENT), 1);
        long min = number(given.get(SqlLexer.MINVALUE), increment > 0 ? 1 : -largest - 1);
        long max = number(given.get(SqlLexer.MAXVALUE), increment > 0 ? largest : -1);
        long start = number(given.get(SqlLexer.START), increment > 0 ? min : max);
        if (increment == 0) {
            throw Errors.invalid("The INCREMENT of a sequence must not be zero");
        }
        if (min < -largest - 1 || max > largest) {
            throw Errors.invalid("MINVALUE and MAXVALUE must fit the type " + type);
        }
        if (min >= max) {
            throw Errors.invalid("MINVALUE (" + min + ") must be less than MAXVALUE (" + max + ")");
        }
        if (start < min || start > max) {
            throw Errors.invalid(
                    "START (" + start + ") must lie between MINVALUE (" + min + ") and MAXVALUE (" + max + ")");
        }
        SequenceOptionContext cycle = given.get(SqlLexer.CYCLE);
        return new SequenceDefinition(start, increment, min, max, cycle != null && cycle.NO() == null);
    }

    private static long number(@Nullable SequenceOptionContext option, long otherwise) {
        if (option == null || option.signedInteger() == null) {
            return otherwise;
        }
        var value = new BigInteger(option.signedInteger().getText().replace("_", ""));
        if (value.bitLength() >= Long.SIZE) {
            throw Errors.invalid(value + " is out of range for a sequence, whose values are of type BIGINT");
        }
        return value.longValue();
    }
}
