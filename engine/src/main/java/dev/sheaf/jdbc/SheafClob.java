package dev.sheaf.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;

/** A copy of a value's text, so writing to it changes no table. */
final class SheafClob implements NClob {
    private final StringBuilder text;

    SheafClob(String text) {
        this.text = new StringBuilder(text);
    }

    /** Checks JDBC's position, which counts from one and may be the end, and gives one that counts from zero. */
    private int indexOf(long position) throws SQLException {
        if (position < 1 || position > text.length() + 1L) {
            throw SqlErrors.misuse(
                    "There is no position " + position + " in a value of length " + length() + ": it counts from 1");
        }
        return (int) (position - 1);
    }

    /** Where {@code length} characters from {@code start} end, or the text does. */
    private int end(int start, long length) throws SQLException {
        return start + (int) Math.min(SqlErrors.requireNotNegative(length, "length"), text.length() - start);
    }

    @Override
    public long length() {
        return text.length();
    }

    @Override
    public String getSubString(long position, int length) throws SQLException {
        int start = indexOf(position);
        return text.substring(start, end(start, length));
    }

    @Override
    public Reader getCharacterStream() {
        return new StringReader(text.toString());
    }

    @Override
    public Reader getCharacterStream(long position, long length) throws SQLException {
        return new StringReader(getSubString(position, SheafStatement.saturate(length)));
    }

    @Override
    public InputStream getAsciiStream() {
        return new ByteArrayInputStream(text.toString().getBytes(US_ASCII));
    }

    @Override
    public long position(String pattern, long start) throws SQLException {
        int index = text.indexOf(pattern, indexOf(Math.min(start, length() + 1)));
        return index < 0 ? -1 : index + 1;
    }

    @Override
    public long position(Clob pattern, long start) throws SQLException {
        return position(pattern.getSubString(1, SheafStatement.saturate(pattern.length())), start);
    }

    @Override
    public int setString(long position, String part) throws SQLException {
        int start = indexOf(position);
        text.replace(start, end(start, part.length()), part);
        return part.length();
    }

    @Override
    public int setString(long position, String part, int offset, int length) throws SQLException {
        return setString(position, part.substring(offset, offset + length));
    }

    @Override
    public Writer setCharacterStream(long position) throws SQLException {
        int start = indexOf(position);
        return new Writer() {
            private long next = start + 1L;

            @Override
            public void write(char[] characters, int offset, int length) throws IOException {
                try {
                    next += setString(next, new String(characters, offset, length));
                } catch (SQLException e) {
                    throw new IOException(e.getMessage(), e);
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public OutputStream setAsciiStream(long position) throws SQLException {
        Writer writer = setCharacterStream(position);
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                writer.write(value & 0xFF);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                writer.write(new String(bytes, offset, length, ISO_8859_1));
            }
        };
    }

    @Override
    public void truncate(long length) throws SQLException {
        text.setLength(end(0, length));
    }

    /** The value lives on the heap, so there is nothing to give back. */
    @Override
    public void free() {}
}
