package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.Locale;

/** The unsigned integers. Each is held in a wider signed type, and a cast to it checks the range. */
enum UnsignedType {
    UTINYINT(Byte.SIZE, DataType.SMALLINT, "uint8, tinyint unsigned"),
    USMALLINT(Short.SIZE, DataType.INTEGER, "uint16, smallint unsigned"),
    UINTEGER(Integer.SIZE, DataType.BIGINT, "uint32, uint, int unsigned, integer unsigned"),
    UBIGINT(Long.SIZE, DataType.decimal(20, 0), "uint64, bigint unsigned"),
    UHUGEINT(2 * Long.SIZE, DataType.decimal(DataType.MAX_PRECISION, 0), "uint128");

    private final int bits;

    @SuppressWarnings("ImmutableEnumChecker") // A type is immutable.
    private final DataType holder;

    private final String otherNames;

    UnsignedType(int bits, DataType holder, String otherNames) {
        this.bits = bits;
        this.holder = holder;
        this.otherNames = otherNames;
    }

    int bits() {
        return bits;
    }

    DataType holder() {
        return holder;
    }

    /** In lower case. */
    List<String> names() {
        return List.of((name().toLowerCase(Locale.ROOT) + ", " + otherNames).split(", "));
    }
}
