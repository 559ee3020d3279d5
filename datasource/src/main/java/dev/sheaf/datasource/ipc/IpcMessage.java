package dev.sheaf.datasource.ipc;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * The header of one message, whose body is known to lie within the file. A message is the marker -1 (which files from
 * before 2019 lack), the header's length, the header and the body.
 */
record IpcMessage(Message header, long bodyStart) {

    static final int CONTINUATION = -1;

    /** Returns null at the marker that ends a stream. */
    static @Nullable IpcMessage read(FileInput input, long offset) {
        long at = offset;
        int length = bytes(input, at, Integer.BYTES).getInt();
        if (length == CONTINUATION) {
            at += Integer.BYTES;
            length = bytes(input, at, Integer.BYTES).getInt();
        }
        at += Integer.BYTES;
        if (length == 0) {
            return null;
        }
        var message = new IpcMessage(Message.getRootAsMessage(bytes(input, at, length)), at + length);
        checkWithin(input.file(), message.bodyStart, message.header.bodyLength());
        return message;
    }

    /** Reads metadata. */
    static ByteBuffer bytes(FileInput input, long offset, int length) {
        checkWithin(input.file(), offset, length);
        MetadataSize.check(input.file(), "metadata", length);
        return ByteBuffer.wrap(input.read(offset, length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void checkWithin(StoredFile file, long offset, long length) {
        if (offset < 0 || length < 0 || length > file.size() - offset) {
            throw file.error("the Arrow data ends early: the file is truncated, corrupt or still being written");
        }
    }

    long end() {
        return bodyStart + header.bodyLength();
    }

    /** Null if the message is a record batch. */
    @Nullable
    DictionaryBatch dictionary() {
        return header.headerType() == MessageHeader.DictionaryBatch
                ? (DictionaryBatch) header.header(new DictionaryBatch())
                : null;
    }

    /** The rows of a record batch, or the entries of a dictionary. */
    RecordBatch batch() {
        DictionaryBatch dictionary = dictionary();
        if (dictionary == null && header.headerType() != MessageHeader.RecordBatch) {
            throw new IllegalArgumentException("a message is neither a record batch nor a dictionary");
        }
        RecordBatch batch = dictionary == null ? (RecordBatch) header.header(new RecordBatch()) : dictionary.data();
        if (batch.length() < 0 || batch.length() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a batch has " + batch.length() + " rows");
        }
        int maxCount = batch.getByteBuffer().capacity() / Long.BYTES;
        if (IntStream.of(batch.nodesLength(), batch.buffersLength(), batch.variadicBufferCountsLength())
                .anyMatch(count -> count < 0 || count > maxCount)) {
            throw new IllegalArgumentException("a batch lists more buffers than its header holds");
        }
        return batch;
    }
}
