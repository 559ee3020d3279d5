package dev.sheaf.datasource.parquet.meta;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Which byte arrays of a file are text. */
public enum ByteArrays {
    AS_MARKED,
    /** Also those without an annotation, which is how Impala and old Hive write text. */
    TEXT,
    /** None, so that text which is not UTF-8 can be read at all. */
    BINARY;

    SchemaElement mark(SchemaElement stored) {
        if (stored.getType() != Type.BYTE_ARRAY) {
            return stored;
        }
        if (this == TEXT && !stored.isSetLogicalType() && !stored.isSetConverted_type()) {
            return stored.deepCopy().setConverted_type(ConvertedType.UTF8);
        }
        if (this == BINARY && TypeMapping.isText(stored)) {
            return new SchemaElement(stored.getName())
                    .setType(stored.getType())
                    .setRepetition_type(stored.getRepetition_type());
        }
        return stored;
    }
}
