package dev.sheaf.datasource.parquet.meta;

import java.io.IOException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads the Thrift structures that lie outside the footer. Parquet's own readers allocate whatever length they are told. */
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
}
