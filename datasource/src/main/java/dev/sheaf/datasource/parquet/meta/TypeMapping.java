package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Uuids;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/**
 * Gives a primitive schema element its SQL type. As the format asks of readers, an annotation that is unknown, or that
 * does not suit the physical type, is ignored.
 */
final class TypeMapping {
    private final SchemaElement element;
    private final String name;
    private final int ordinal;
    private final Nesting nesting;
    private final LogicalType annotation;

    private TypeMapping(SchemaElement element, String name, int ordinal, Nesting nesting) {
        this.element = element;
        this.name = name;
        this.ordinal = ordinal;
        this.nesting = nesting;
        annotation = annotation(element);
    }

    private static LogicalType annotation(SchemaElement element) {
        boolean isKnown = element.isSetLogicalType() && element.getLogicalType().isSet();
        return isKnown ? element.getLogicalType() : fromConvertedType(element);
    }

    static boolean isText(SchemaElement element) {
        LogicalType annotation = annotation(element);
        return annotation.isSetSTRING() || annotation.isSetENUM() || annotation.isSetJSON();
    }

    static FileColumn describe(SchemaElement element, String name, int ordinal, Nesting nesting) {
        return new TypeMapping(element, name, ordinal, nesting).column();
    }

    private FileColumn column() {
        if (annotation.isSetUNKNOWN()) {
            return leaf(DataType.NULL, StoredConversion.NONE);
        }
        return switch (element.getType()) {
            case BOOLEAN -> leaf(DataType.BOOLEAN, StoredConversion.NONE);
            case INT32 -> int32();
            case INT64 -> int64();
            case INT96 -> leaf(DataType.TIMESTAMP, StoredConversion.INT96_TIMESTAMP);
            case FLOAT -> leaf(DataType.REAL, StoredConversion.FLOAT);
            case DOUBLE -> leaf(DataType.DOUBLE, StoredConversion.NONE);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes();
        };
    }

    private FileColumn int32() {
        if (annotation.isSetDECIMAL()) {
            return decimal(StoredConversion.NONE);
        }
        if (annotation.isSetDATE()) {
            return leaf(DataType.DATE, StoredConversion.NONE);
        }
        if (annotation.isSetTIME() && annotation.getTIME().getUnit().isSetMILLIS()) {
            return leaf(DataType.TIME, StoredConversion.MILLIS_TO_MICROS);
        }
        if (!annotation.isSetINTEGER()) {
            return leaf(DataType.INTEGER, StoredConversion.NONE);
        }
        boolean signed = annotation.getINTEGER().isIsSigned();
        return switch (annotation.getINTEGER().getBitWidth()) {
            case 8 -> leaf(signed ? DataType.TINYINT : DataType.SMALLINT, StoredConversion.NONE);
            case 16 -> leaf(signed ? DataType.SMALLINT : DataType.INTEGER, StoredConversion.NONE);
            default ->
                signed
                        ? leaf(DataType.INTEGER, StoredConversion.NONE)
                        : leaf(DataType.BIGINT, StoredConversion.UNSIGNED_INT32);
        };
    }

    private FileColumn int64() {
        if (annotation.isSetDECIMAL()) {
            return decimal(StoredConversion.NONE);
        }
        if (annotation.isSetTIME()) {
            return inMicros(DataType.TIME, annotation.getTIME().getUnit());
        }
        if (annotation.isSetTIMESTAMP()) {
            TimestampType timestamp = annotation.getTIMESTAMP();
            if (timestamp.isIsAdjustedToUTC()) {
                return inMicros(DataType.TIMESTAMPTZ, timestamp.getUnit());
            }
            return timestamp.getUnit().isSetNANOS()
                    ? leaf(DataType.TIMESTAMP_NS, StoredConversion.NONE)
                    : inMicros(DataType.TIMESTAMP, timestamp.getUnit());
        }
        if (annotation.isSetINTEGER() && !annotation.getINTEGER().isIsSigned()) {
            return leaf(DataType.decimal(20, 0), StoredConversion.UNSIGNED_INT64);
        }
        return leaf(DataType.BIGINT, StoredConversion.NONE);
    }

    private FileColumn inMicros(DataType type, TimeUnit unit) {
        if (!unit.isSet()) {
            return new FileColumn.Unsupported(name, "has an unknown time unit");
        }
        if (unit.isSetMICROS()) {
            return leaf(type, StoredConversion.NONE);
        }
        return leaf(type, unit.isSetMILLIS() ? StoredConversion.MILLIS_TO_MICROS : StoredConversion.NANOS_TO_MICROS);
    }

    private FileColumn bytes() {
        int width = byteWidth();
        if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY && width <= 0) {
            return new FileColumn.Unsupported(name, "has a fixed length of " + width + " bytes");
        }
        if (annotation.isSetDECIMAL()) {
            return decimal(StoredConversion.BIG_ENDIAN_DECIMAL);
        }
        if (annotation.isSetUUID() && width == Uuids.BYTES) {
            return leaf(DataType.UUID, StoredConversion.NONE);
        }
        if (annotation.isSetFLOAT16() && width == 2) {
            return leaf(DataType.REAL, StoredConversion.FLOAT16);
        }
        if (element.getConverted_type() == ConvertedType.INTERVAL && width == 12) {
            return leaf(DataType.INTERVAL, StoredConversion.INTERVAL);
        }
        if (annotation.isSetJSON()) {
            return leaf(DataType.JSON, StoredConversion.NONE);
        }
        return leaf(isText(element) ? DataType.VARCHAR : DataType.BLOB, StoredConversion.NONE);
    }

    private FileColumn decimal(StoredConversion conversion) {
        int precision = annotation.getDECIMAL().getPrecision();
        int scale = annotation.getDECIMAL().getScale();
        if (precision < 1 || precision > DataType.MAX_PRECISION || scale < 0 || scale > precision) {
            return new FileColumn.Unsupported(
                    name,
                    "is a DECIMAL(" + precision + "," + scale + "), and only decimals of 1 to " + DataType.MAX_PRECISION
                            + " digits with a scale within them are supported");
        }
        return leaf(DataType.decimal(precision, scale), conversion);
    }

    private LeafColumn leaf(DataType type, StoredConversion conversion) {
        return new LeafColumn(name, ordinal, element.getType(), byteWidth(), nesting, type, conversion);
    }

    private int byteWidth() {
        return switch (element.getType()) {
            case BYTE_ARRAY -> 0;
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
    }

    /** The annotations that came before logical types. Their timestamps have no zone, as in Arrow and DuckDB. */
    private static LogicalType fromConvertedType(SchemaElement element) {
        return switch (element.getConverted_type()) {
            case UTF8, ENUM -> LogicalType.STRING(new StringType());
            case JSON -> LogicalType.JSON(new JsonType());
            case DECIMAL -> LogicalType.DECIMAL(new DecimalType(element.getScale(), element.getPrecision()));
            case DATE -> LogicalType.DATE(new DateType());
            case TIME_MILLIS -> LogicalType.TIME(new TimeType(false, TimeUnit.MILLIS(new MilliSeconds())));
            case TIME_MICROS -> LogicalType.TIME(new TimeType(false, TimeUnit.MICROS(new MicroSeconds())));
            case TIMESTAMP_MILLIS -> timestamp(TimeUnit.MILLIS(new MilliSeconds()));
            case TIMESTAMP_MICROS -> timestamp(TimeUnit.MICROS(new MicroSeconds()));
            case INT_8 -> integer(8, true);
            case INT_16 -> integer(16, true);
            case UINT_8 -> integer(8, false);
            case UINT_16 -> integer(16, false);
            case UINT_32 -> integer(32, false);
            case UINT_64 -> integer(64, false);
            case null, default -> new LogicalType();
        };
    }

    private static LogicalType timestamp(TimeUnit unit) {
        return LogicalType.TIMESTAMP(new TimestampType(false, unit));
    }

    private static LogicalType integer(int bits, boolean signed) {
        return LogicalType.INTEGER(new IntType((byte) bits, signed));
    }
}
