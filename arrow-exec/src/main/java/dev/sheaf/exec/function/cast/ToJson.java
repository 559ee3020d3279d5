package dev.sheaf.exec.function.cast;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import java.util.List;

/**
 * Writes SQL values as JSON. Lists are arrays, and structs and maps are objects. What JSON lacks, such as a date, is a
 * string that is spelled as CAST spells it. Belongs to one worker.
 */
public final class ToJson {
    /** A decimal of up to this many digits is a float to most readers of JSON, and is spelled as one. */
    private static final int FLOAT_DIGITS = 15;

    private final JsonWriter writer;
    private final JsonDocument document;
    private final TimeZone zone;

    public ToJson(JsonWriter writer, MemoryReservation memory) {
        this(writer, TimeZone.UTC, memory);
    }

    private ToJson(JsonWriter writer, TimeZone zone, MemoryReservation memory) {
        this.writer = writer;
        this.zone = zone;
        document = new JsonDocument(memory);
    }

    static RowCast cast(DataType from, TimeZone zone, MemoryReservation memory) {
        var writer = new JsonWriter(memory);
        var values = new ToJson(writer, zone, memory);
        return (source, row, result) -> {
            values.write(source.get(row, from));
            writer.finish((BytesVector) result, row);
            return true;
        };
    }

    public void write(Scalar value) {
        DataType type = value.type();
        switch (value.isNull() ? TypeKind.NULL : type.kind()) {
            case NULL -> writer.literal("null");
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT -> writer.literal(TextForms.format(value));
            case DECIMAL -> writeDecimal(value);
            case REAL, DOUBLE -> writeFloat(value.asDouble(), type);
            case VARCHAR -> writer.string(value.bytes(), 0, value.bytes().length);
            case JSON -> writer.value(document.read(value.bytes(), 0, value.bytes().length), JsonDocument.ROOT);
            case LIST -> {
                writer.open('[');
                value.elements().forEach(this::write);
                writer.close(']');
            }
            case STRUCT, MAP -> writeObject(value);
            default -> writer.string(TextForms.format(value, zone));
        }
    }

    private void writeDecimal(Scalar value) {
        if (value.type().scale() > 0 && value.type().precision() <= FLOAT_DIGITS) {
            writer.fraction(value.asDecimal());
        } else {
            writer.literal(TextForms.format(value));
        }
    }

    private void writeFloat(double value, DataType type) {
        if (Double.isFinite(value) && value != 0) {
            writer.fraction(TextForms.shortestDigits(value, type));
        } else {
            writer.literal(Double.toString(value));
        }
    }

    private void writeObject(Scalar value) {
        writer.open('{');
        List<Scalar> elements = value.elements();
        for (int i = 0; i < elements.size(); i++) {
            if (value.type().kind() == TypeKind.STRUCT) {
                writer.key(value.type().children().get(i).name());
                write(elements.get(i));
            } else {
                writeMember(elements.get(i).elements());
            }
        }
        writer.close('}');
    }

    /** Writes a key of any type, and its value. */
    public void writeMember(List<Scalar> pair) {
        if (pair.getFirst().isNull()) {
            throw new SheafException(ErrorKind.DATA, "The key of a JSON object cannot be NULL");
        }
        writer.key(TextForms.format(pair.getFirst(), zone));
        write(pair.getLast());
    }
}
