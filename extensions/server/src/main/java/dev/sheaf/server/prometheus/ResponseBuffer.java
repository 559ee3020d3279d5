package dev.sheaf.server.prometheus;

import dev.sheaf.exec.memory.MemoryReservation;
import java.io.OutputStream;

/** Holds a response within the database's memory limit until it is whole, since only then is its status known. */
final class ResponseBuffer extends OutputStream {
    private final MemoryReservation memory;
    private byte[] bytes = new byte[0];
    private int length;

    ResponseBuffer(MemoryReservation memory) {
        this.memory = memory;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int from, int count) {
        bytes = memory.grow(bytes, (long) length + count);
        System.arraycopy(source, from, bytes, length, count);
        length += count;
    }

    /** Gives the bytes, which stay charged, and empties the buffer. */
    byte[] take() {
        byte[] whole = memory.bytes(length);
        System.arraycopy(bytes, 0, whole, 0, length);
        memory.releaseArray(bytes.length, 1);
        bytes = new byte[0];
        length = 0;
        return whole;
    }
}
