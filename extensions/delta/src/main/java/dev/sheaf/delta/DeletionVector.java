package dev.sheaf.delta;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Uuids;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Says where the positions of a file's deleted rows are. Those are a magic number and a 64-bit Roaring bitmap. In a file,
 * their size comes before them and their CRC-32 after.
 *
 * @param storageType {@code i} for inline, {@code p} for a path, or {@code u} for a folder's name and a UUID
 */
record DeletionVector(
        String storageType, String pathOrInlineDv, @Nullable Integer offset, int sizeInBytes, long cardinality) {
    private static final int MAGIC = 1681511377;
    private static final int UUID_LENGTH = 20;
    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    DeletionVector {
        Objects.requireNonNull(storageType, "a deletion vector has no storageType");
        Objects.requireNonNull(pathOrInlineDv, "a deletion vector has no pathOrInlineDv");
    }

    String uniqueId() {
        return storageType + pathOrInlineDv + (offset == null ? "" : "@" + offset);
    }

    Roaring64NavigableMap read(DeltaFolder folder) {
        try {
            return parse(
                    switch (storageType) {
                        case "i" -> decode(pathOrInlineDv);
                        case "p" -> load(folder, folder.resolve(folder.location(), pathOrInlineDv));
                        case "u" -> load(folder, folder.location() + "/" + relativePath());
                        default -> throw folder.unsupported("a deletion vector of the storage type " + storageType);
                    });
        } catch (SheafException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            String name = storageType.equals("i") ? "in its log" : uniqueId();
            throw folder.corrupt("the deletion vector " + name + " is corrupt: " + e.getMessage());
        }
    }

    private String relativePath() throws IOException {
        int prefix = pathOrInlineDv.length() - UUID_LENGTH;
        return pathOrInlineDv.substring(0, prefix) + (prefix == 0 ? "" : "/") + "deletion_vector_"
                + Uuids.of(decode(pathOrInlineDv.substring(prefix))) + ".bin";
    }

    private byte[] load(DeltaFolder folder, String location) throws IOException {
        Storage storage = folder.tables().storage();
        try (FileInput input = storage.open(storage.require(location))) {
            // The first vector follows the one byte of the file's version.
            ByteBuffer framed =
                    ByteBuffer.wrap(input.read(offset == null ? 1 : offset, sizeInBytes + 2 * Integer.BYTES));
            int size = framed.getInt();
            var bytes = new byte[sizeInBytes];
            framed.get(bytes);
            var checksum = new CRC32();
            checksum.update(bytes);
            if (size != sizeInBytes || framed.getInt() != (int) checksum.getValue()) {
                throw new IOException("its size or its checksum in '" + location + "' is wrong");
            }
            return bytes;
        }
    }

    private Roaring64NavigableMap parse(byte[] bytes) throws IOException {
        var input = new DataInputStream(new ByteArrayInputStream(bytes));
        if (Integer.reverseBytes(input.readInt()) != MAGIC) {
            throw new IOException("it does not start with the magic number of a portable bitmap");
        }
        var positions = new Roaring64NavigableMap();
        positions.deserializePortable(input);
        if (positions.getLongCardinality() != cardinality) {
            throw new IOException("it has " + positions.getLongCardinality() + " rows, but should have " + cardinality);
        }
        return positions;
    }

    /** Z85 spells each four bytes as five digits of base 85, the most significant first. */
    private static byte[] decode(String text) throws IOException {
        if (text.length() % 5 != 0 || text.chars().anyMatch(digit -> Z85.indexOf(digit) < 0)) {
            throw new IOException("it is not Z85");
        }
        ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * Integer.BYTES);
        for (int at = 0; at < text.length(); at += 5) {
            bytes.putInt(text.substring(at, at + 5).chars().reduce(0, (word, digit) -> 85 * word + Z85.indexOf(digit)));
        }
        return bytes.array();
    }
}
