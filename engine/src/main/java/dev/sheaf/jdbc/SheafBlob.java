package dev.sheaf.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Blob;
import java.sql.SQLException;

/** A copy of a value's bytes, so writing to it changes no table. It is a clob with one character for each byte. */
final class SheafBlob implements Blob {
    private final SheafClob content;

    SheafBlob(byte[] bytes) {
        content = new SheafClob(new String(bytes, ISO_8859_1));
    }

    @Override
    public long length() {
        return content.length();
    }

    @Override
    public byte[] getBytes(long position, int length) throws SQLException {
        return content.getSubString(position, length).getBytes(ISO_8859_1);
    }

    @Override
    public InputStream getBinaryStream() throws SQLException {
        return getBinaryStream(1, length());
    }

    @Override
    public InputStream getBinaryStream(long position, long length) throws SQLException {
        return new ByteArrayInputStream(getBytes(position, SheafStatement.saturate(length)));
    }

    @Override
    public long position(byte[] pattern, long start) throws SQLException {
        return content.position(new String(pattern, ISO_8859_1), start);
    }

    @Override
    public long position(Blob pattern, long start) throws SQLException {
        return position(pattern.getBytes(1, SheafStatement.saturate(pattern.length())), start);
    }

    @Override
    public int setBytes(long position, byte[] bytes) throws SQLException {
        return setBytes(position, bytes, 0, bytes.length);
    }

    @Override
    public int setBytes(long position, byte[] bytes, int offset, int length) throws SQLException {
        return content.setString(position, new String(bytes, offset, length, ISO_8859_1));
    }

    @Override
    public OutputStream setBinaryStream(long position) throws SQLException {
        return content.setAsciiStream(position);
    }

    @Override
    public void truncate(long length) throws SQLException {
        content.truncate(length);
    }

    @Override
    public void free() {
        content.free();
    }
}
