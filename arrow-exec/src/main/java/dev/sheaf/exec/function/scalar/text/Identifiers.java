package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.INTEGER;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The functions that make UUIDs, and take them apart. */
public final class Identifiers {
    private static final int TIME_ORDERED = 7;

    /** The bits after the 48 of a version 7's milliseconds, in its upper half. The first four are the version. */
    private static final int BITS_AFTER_TIME = 16;

    private Identifiers() {}

    public static List<Overload> functions() {
        return List.of(
                maker(
                        function("uuid", "A random UUID of version 4.").alias("gen_random_uuid", "uuidv4"),
                        UUID::randomUUID),
                maker(
                        function("uuidv7", "A random UUID of version 7, which starts with the time."),
                        Identifiers::timeOrdered),
                function("uuid_extract_version", "The version.")
                        .takes(DataType.UUID)
                        .returns(INTEGER)
                        .neverFails()
                        .kernel(longPerRow((in, row) -> at(in[0], row).version())),
                function("uuid_extract_timestamp", "The time in a UUID of version 7.")
                        .takes(DataType.UUID)
                        .returns(TIMESTAMPTZ)
                        .kernel(longPerRow((in, row) -> micros(at(in[0], row)))));
    }

    private static Overload maker(Definition definition, Supplier<UUID> source) {
        return definition
                .returns(DataType.UUID)
                .neverFails()
                .isVolatile()
                .kernel(perRow((_, row, result) -> ((BytesVector) result).set(row, Uuids.toBytes(source.get()))));
    }

    private static UUID timeOrdered() {
        UUID random = UUID.randomUUID();
        long high = (System.currentTimeMillis() << BITS_AFTER_TIME)
                | (TIME_ORDERED << 12)
                | (random.getMostSignificantBits() & 0xFFF);
        return new UUID(high, random.getLeastSignificantBits());
    }

    private static UUID at(FlatVector values, int row) {
        return Uuids.of(values.get(row, DataType.UUID).bytes());
    }

    private static long micros(UUID uuid) {
        if (uuid.version() != TIME_ORDERED) {
            throw KernelErrors.data("The UUID " + uuid + " has no time: its version is not 7");
        }
        return TimeUnit.MILLISECONDS.toMicros(uuid.getMostSignificantBits() >>> BITS_AFTER_TIME);
    }
}
