package dev.sheaf.datasource.parquet.meta;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;

/**
 * Reads a footer's Thrift, except that it only notes where the metadata of each chunk lies. Chunks are nearly all of a
 * footer, take ten times their bytes as objects, and mostly belong to columns that no query reads.
 */
final class FooterParser {
    // The numbers of fields in FileMetaData, and in RowGroup.
    private static final int SCHEMA = 2;
    private static final int ROW_GROUPS = 4;
    private static final int CREATED_BY = 6;
    private static final int COLUMN_ORDERS = 7;
    private static final int COLUMNS = 1;
    private static final int NUM_ROWS = 3;

    // Thrift's types. Parquet's shaded copy of the library leaves their class out.
    private static final byte STOP = 0;
    private static final byte I64 = 10;
    private static final byte STRING = 11;
    private static final byte STRUCT = 12;
    private static final byte LIST = 15;

    private static final int MAX_DEPTH = 32;

    /** @param offsets where each chunk's metadata starts in the footer, and then where the last ends */
    @SuppressWarnings("ArrayRecordComponent") // Groups are never compared, and nobody writes to the array.
    record Group(long rowCount, int[] offsets) {}

    /**
     * @param header the schema, the writer and the column orders
     * @param headerBytes those three as they are stored
     */
    record Parsed(FileMetaData header, ByteBuffer headerBytes, List<Group> groups) {}

    private interface Element<T> {
        T read() throws TException;
    }

    private final Thrift.Input input;
    private final TProtocol protocol;

    private FooterParser(byte[] bytes) throws TException {
        input = new Thrift.Input(bytes, 0, bytes.length);
        protocol = input.protocol();
    }

    static Parsed parse(byte[] bytes) throws TException {
        return new FooterParser(bytes).readFile();
    }

    private Parsed readFile() throws TException {
        var header = new FileMetaData();
        var headerBytes = new ByteArrayOutputStream();
        List<Group> groups = null;
        protocol.readStructBegin();
        for (TField field = protocol.readFieldBegin(); field.type != STOP; field = protocol.readFieldBegin()) {
            int start = input.getBufferPosition();
            boolean isList = field.type == LIST;
            if (field.id == SCHEMA && isList) {
                header.setSchema(readList(() -> readStruct(new SchemaElement())));
            } else if (field.id == ROW_GROUPS && isList) {
                groups = readList(this::readGroup);
            } else if (field.id == COLUMN_ORDERS && isList) {
                header.setColumn_orders(readList(() -> readStruct(new ColumnOrder())));
            } else if (field.id == CREATED_BY && field.type == STRING) {
                header.setCreated_by(protocol.readString());
            } else {
                skip(field.type);
            }
            if (field.id == SCHEMA || field.id == COLUMN_ORDERS || field.id == CREATED_BY) {
                headerBytes.write(input.getBuffer(), start, input.getBufferPosition() - start);
            }
        }
        if (groups == null || !header.isSetSchema()) {
            throw new TException("the schema or the row groups are missing");
        }
        return new Parsed(header, ByteBuffer.wrap(headerBytes.toByteArray()), groups);
    }

    private Group readGroup() throws TException {
        long rowCount = -1;
        int[] offsets = {0};
        protocol.readStructBegin();
        for (TField field = protocol.readFieldBegin(); field.type != STOP; field = protocol.readFieldBegin()) {
            if (field.id == COLUMNS && field.type == LIST) {
                offsets = locateChunks();
            } else if (field.id == NUM_ROWS && field.type == I64) {
                rowCount = protocol.readI64();
            } else {
                skip(field.type);
            }
        }
        protocol.readStructEnd();
        return new Group(rowCount, offsets);
    }

    private int[] locateChunks() throws TException {
        int count = protocol.readListBegin().size;
        var offsets = new int[count + 1];
        for (int i = 0; i < count; i++) {
            offsets[i] = input.getBufferPosition();
            skip(STRUCT);
        }
        offsets[count] = input.getBufferPosition();
        return offsets;
    }

    private <T> List<T> readList(Element<T> element) throws TException {
        var elements = new ArrayList<T>();
        for (int left = protocol.readListBegin().size; left > 0; left--) {
            elements.add(element.read());
        }
        return elements;
    }

    private <T extends TBase<?, ?>> T readStruct(T empty) throws TException {
        empty.read(protocol);
        return empty;
    }

    private void skip(byte type) throws TException {
        TProtocolUtil.skip(protocol, type, MAX_DEPTH);
    }
}
