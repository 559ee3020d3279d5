package dev.sheaf.exec.type;

/** The SQL types without their parameters, each with the way that vectors and scalars store it. */
public enum TypeKind {
    /** The type of a bare {@code NULL}. */
    NULL,
    /** 0 or 1. */
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INTEGER,
    BIGINT,
    /** The unscaled value, in 128 bits where 64 do not hold it. */
    DECIMAL,
    /** The bits of the double that equals the float. */
    REAL,
    /** The bits of the double. */
    DOUBLE,
    /** Days since 1970-01-01. */
    DATE,
    /** Microseconds since midnight. */
    TIME,
    /** Microseconds since 1970-01-01 00:00, in no zone. */
    TIMESTAMP,
    /** Nanoseconds since 1970-01-01 00:00, in no zone. */
    TIMESTAMP_NS,
    /** Microseconds since 1970-01-01 00:00 UTC. */
    TIMESTAMPTZ,
    /** 128 bits, as {@link Interval} lays them out. */
    INTERVAL,
    /** UTF-8 bytes. */
    VARCHAR,
    /** UTF-8 bytes, as they were written. Files are not checked, so whatever parses them must. */
    JSON,
    BLOB,
    /** 16 bytes, as {@link Uuids} lays them out. */
    UUID,
    /** The position among its {@link EnumLabels}. */
    ENUM,
    /** Child vectors, or in a scalar the bytes of the {@link NestedEncoding}, as are the next two. */
    LIST,
    STRUCT,
    MAP
}
