package dev.sheaf.datasource.dataset;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.lzo.LzoDecompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * What Arrow Dataset does not tell of an ORC file's footer: the bounds of its timestamps. Arrow reads those as
 * nanoseconds, and silently wraps any that do not fit.
 *
 * <p>A file ends with the footer, a postscript that says how the footer is stored, and the postscript's length in one
 * byte. The footer lists the types in depth-first order, starting with the struct of all columns, and statistics for each.
 */
final class OrcFooter {
    // The numbers of fields in the format's Protobuf messages.
    private static final int FOOTER_LENGTH = 1;
    private static final int COMPRESSION = 2;
    private static final int BLOCK_SIZE = 3;
    private static final int TYPES = 4;
    private static final int ROWS = 6;
    private static final int KIND = 1;
    private static final int VALUES = 1;
    private static final int SUBTYPES = 2;
    private static final int STATISTICS = 7;
    private static final int TIMESTAMP_STATISTICS = 9;

    /** The least and the greatest value in milliseconds, in local time and in UTC. A writer may give either pair. */
    private static final List<Integer> TIMESTAMP_BOUNDS = List.of(1, 2, 3, 4);

    /** The kinds of type TIMESTAMP and TIMESTAMP_INSTANT. */
    private static final Set<Long> TIMESTAMP_KINDS = Set.of(9L, 18L);

    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Indexed by the postscript's number for each. */
    private enum Codec {
        NONE,
        ZLIB,
        SNAPPY,
        LZO,
        LZ4,
        ZSTD
    }

    private OrcFooter() {}

    /** The positions of the columns that hold, at any depth, timestamps that Arrow would wrap, or that have no bounds. */
    static Set<Integer> columnsBeyondNanoseconds(FileInput input) throws IOException {
        ProtoFields footer = read(input);
        List<ProtoFields> types = footer.messages(TYPES).toList();
        List<ProtoFields> statistics = footer.messages(STATISTICS).toList();
        List<Long> firstTypes = types.getFirst().numbers(SUBTYPES);
        var columns = new HashSet<Integer>();
        for (int type = 0; type < types.size() && footer.number(ROWS) > 0; type++) {
            if (TIMESTAMP_KINDS.contains(types.get(type).number(KIND))
                    && (type >= statistics.size() || !fitsNanoseconds(statistics.get(type)))) {
                int found = Collections.binarySearch(firstTypes, (long) type);
                columns.add(found >= 0 ? found : -found - 2);
            }
        }
        return columns;
    }

    private static boolean fitsNanoseconds(ProtoFields column) {
        boolean isAllNull = column.numbers(VALUES).equals(List.of(0L));
        return isAllNull
                || column.messages(TIMESTAMP_STATISTICS)
                        .anyMatch(bounds -> hasBounds(bounds) && !isBeyondNanoseconds(bounds));
    }

    private static boolean hasBounds(ProtoFields statistics) {
        return TIMESTAMP_BOUNDS.stream()
                .anyMatch(bound -> !statistics.numbers(bound).isEmpty());
    }

    private static boolean isBeyondNanoseconds(ProtoFields statistics) {
        return TIMESTAMP_BOUNDS.stream()
                .map(statistics::signed)
                .anyMatch(millis -> millis < Math.floorDiv(Long.MIN_VALUE, NANOS_PER_MILLI)
                        || millis > Long.MAX_VALUE / NANOS_PER_MILLI);
    }

    private static ProtoFields read(FileInput input) throws IOException {
        long last = input.file().size() - 1;
        int postscriptLength = Byte.toUnsignedInt(input.read(last, 1)[0]);
        var postscript = new ProtoFields(ByteBuffer.wrap(input.read(last - postscriptLength, postscriptLength)));
        int length = Math.toIntExact(postscript.number(FOOTER_LENGTH));
        MetadataSize.check(input.file(), "footer", length);
        ByteBuffer stored = ByteBuffer.wrap(input.read(last - postscriptLength - length, length));
        Codec codec = Codec.values()[(int) postscript.number(COMPRESSION)];
        if (codec == Codec.NONE) {
            return new ProtoFields(stored);
        }
        var plain = new ByteArrayOutputStream();
        byte[] block = new byte[Math.clamp(postscript.number(BLOCK_SIZE), 0, MetadataSize.MAX_BYTES)];
        for (stored.order(ByteOrder.LITTLE_ENDIAN); stored.hasRemaining(); ) {
            // Three bytes: the chunk's length, above a bit that says that compression did not pay.
            int header = Short.toUnsignedInt(stored.getShort()) | Byte.toUnsignedInt(stored.get()) << Short.SIZE;
            byte[] chunk = new byte[header >> 1];
            stored.get(chunk);
            plain.writeBytes((header & 1) == 1 ? chunk : Arrays.copyOf(block, decompress(codec, chunk, block)));
            MetadataSize.check(input.file(), "decompressed footer", plain.size());
        }
        return new ProtoFields(ByteBuffer.wrap(plain.toByteArray()));
    }

    private static int decompress(Codec codec, byte[] chunk, byte[] block) throws IOException {
        if (codec == Codec.ZLIB) {
            try (var inflater = new Inflater(true)) {
                inflater.setInput(chunk);
                return inflater.inflate(block);
            } catch (DataFormatException e) {
                throw new IOException("its footer is not valid ZLIB data", e);
            }
        }
        Decompressor decompressor = switch (codec) {
            case SNAPPY -> SnappyDecompressor.create();
            case LZO -> new LzoDecompressor();
            case LZ4 -> Lz4Decompressor.create();
            default -> ZstdDecompressor.create();
        };
        return decompressor.decompress(chunk, 0, chunk.length, block, 0, block.length);
    }
}
