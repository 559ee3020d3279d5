package dev.sheaf.datasource.json;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Decodes JSON values as one type. Each kind of type reads its usual tokens directly. All others go to CAST as text, so
 * a stated type accepts whatever a cast to it does. Belongs to one worker.
 */
abstract class ValueDecoder {
    final DataType type;
    private final MemoryReservation memory;
    private @Nullable TextCast cast;

    ValueDecoder(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
    }

    static ValueDecoder of(DataType type, MemoryReservation memory) {
        return switch (type.kind()) {
            case VARCHAR -> new Texts(memory);
            case JSON -> new Documents(memory);
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> new Times(type, memory);
            case LIST, STRUCT, MAP -> NestedDecoder.create(type, memory);
            default -> new Numbers(type, memory);
        };
    }

    /**
     * Reads the value that starts at the current token, and moves to its last.
     *
     * @throws BadRow if it does not fit the type, which may leave {@code rows} anywhere inside it
     */
    final void read(JsonRows rows, FlatVector target, int position) {
        JsonToken token = rows.parser().currentToken();
        if (token == JsonToken.VALUE_NULL) {
            target.setNull(position);
        } else if (!readUsual(rows, token, target, position)) {
            readByCast(rows, token, target, position);
        }
    }

    /** Returns false, and stays at the token, if the value is not of a usual kind. */
    abstract boolean readUsual(JsonRows rows, JsonToken token, FlatVector target, int position);

    private void readByCast(JsonRows rows, JsonToken token, FlatVector target, int position) {
        if (token.isStructStart()) {
            throw rows.fault(
                    "cannot convert an " + (token == JsonToken.START_ARRAY ? "array" : "object") + " to " + type);
        }
        if (cast == null) {
            cast = new TextCast(type, memory);
        }
        if (token.isBoolean() && type.isNumeric()) {
            target.set(position, cast.apply(rows, token == JsonToken.VALUE_TRUE ? "1" : "0"));
        } else {
            rows.readText();
            target.set(position, cast.apply(rows, rows.text(), rows.textStart(), rows.textEnd()));
        }
    }

    private static final class Texts extends ValueDecoder {
        Texts(MemoryReservation memory) {
            super(DataType.VARCHAR, memory);
        }

        @Override
        boolean readUsual(JsonRows rows, JsonToken token, FlatVector target, int position) {
            rows.readText();
            ((BytesVector) target).set(position, rows.text(), rows.textStart(), rows.textEnd() - rows.textStart());
            return true;
        }
    }

    private static final class Documents extends ValueDecoder {
        Documents(MemoryReservation memory) {
            super(DataType.JSON, memory);
        }

        @Override
        boolean readUsual(JsonRows rows, JsonToken token, FlatVector target, int position) {
            rows.readJson();
            ((BytesVector) target).set(position, rows.text(), rows.textStart(), rows.textEnd() - rows.textStart());
            return true;
        }
    }

    private static final class Times extends ValueDecoder {
        private final IsoText iso = new IsoText();

        Times(DataType type, MemoryReservation memory) {
            super(type, memory);
        }

        @Override
        boolean readUsual(JsonRows rows, JsonToken token, FlatVector target, int position) {
            if (token != JsonToken.VALUE_STRING) {
                return false;
            }
            rows.readText();
            if (!iso.fits(iso.read(rows.text(), rows.textStart(), rows.textEnd()), type)) {
                return false;
            }
            ((FixedVector) target).values()[position] = iso.value(type);
            return true;
        }
    }

    /** Also booleans, and the types that JSON has no token for. */
    private static final class Numbers extends ValueDecoder {
        private final long maxInteger;

        Numbers(DataType type, MemoryReservation memory) {
            super(type, memory);
            maxInteger = switch (type.kind()) {
                case TINYINT -> Byte.MAX_VALUE;
                case SMALLINT -> Short.MAX_VALUE;
                case INTEGER -> Integer.MAX_VALUE;
                default -> Long.MAX_VALUE;
            };
        }

        @Override
        boolean readUsual(JsonRows rows, JsonToken token, FlatVector target, int position) {
            JsonParser parser = rows.parser();
            if (type.isInteger() && token == JsonToken.VALUE_NUMBER_INT) {
                if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
                    return false;
                }
                long value = parser.getLongValue();
                ((FixedVector) target).values()[position] = value;
                return value >= -maxInteger && value <= maxInteger;
            }
            if (type.kind() == TypeKind.DOUBLE && token.isNumeric()) {
                double value = parser.getDoubleValue();
                ((FixedVector) target).setDouble(position, value);
                return Double.isFinite(value);
            }
            if (type.kind() == TypeKind.BOOLEAN && (token.isBoolean() || token.isNumeric())) {
                boolean isTrue = token.isNumeric() ? parser.getDoubleValue() != 0 : token == JsonToken.VALUE_TRUE;
                ((FixedVector) target).values()[position] = isTrue ? 1 : 0;
                return true;
            }
            return false;
        }
    }
}
