package dev.sheaf.datasource.parquet.meta;

import java.io.IOException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.transport.TEndpointTransport;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads Thrift structures. Parquet's own readers allocate whatever length they are told. */
public final class Thrift {
    private Thrift() {}

    /** Fills {@code empty}, and refuses a text or a list in it of more than {@code maxLength} bytes or items. */
    public static <T extends TBase<?, ?>> T read(T empty, InputStream bytes, long maxLength) throws IOException {
        try {
            empty.read(new TCompactProtocol(new TIOStreamTransport(bytes), maxLength, maxLength));
            return empty;
        } catch (TException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** A range of an array, which Thrift reads in place. Binary fields of the structures are views of the array. */
    static final class Input extends TEndpointTransport {
        private final byte[] bytes;
        private final int end;
        private int position;

        Input(byte[] bytes, int from, int to) throws TTransportException {
            super(TConfiguration.DEFAULT);
            this.bytes = bytes;
            position = from;
            end = to;
        }

        /** It refuses a text or a list that is longer than the range. */
        TProtocol protocol() {
            return new TCompactProtocol(this, end - position, end - position);
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            int count = Math.min(length, end - position);
            System.arraycopy(bytes, position, target, offset, count);
            position += count;
            return count;
        }

        @Override
        public byte[] getBuffer() {
            return bytes;
        }

        @Override
        public int getBufferPosition() {
            return position;
        }

        @Override
        public int getBytesRemainingInBuffer() {
            return end - position;
        }

        @Override
        public void consumeBuffer(int length) {
            position += length;
        }

        @Override
        public void write(byte[] source, int offset, int length) {
            throw new UnsupportedOperationException("An input cannot be written to");
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void open() {}

        @Override
        public void close() {}
    }
}
