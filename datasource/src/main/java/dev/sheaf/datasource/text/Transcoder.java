package dev.sheaf.datasource.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/**
 * Text in any encoding as UTF-8. Bytes that the encoding does not have become one that UTF-8 does not have either, so
 * the check that all text gets finds them, and names their line.
 */
final class Transcoder extends InputStream {
    /** A noncharacter, which no text contains. */
    private static final String UNDECODABLE = "\uFFFF";

    private static final byte NOT_UTF8 = (byte) 0xFF;
    private static final int BUFFER_CHARS = 1 << 14;

    private final Reader reader;
    private final char[] characters = new char[BUFFER_CHARS];
    private ByteBuffer pending = ByteBuffer.allocate(0);

    Transcoder(InputStream source, Charset charset) {
        reader = new InputStreamReader(
                source,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(UNDECODABLE));
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(pending.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, pending.remaining());
        pending.get(target, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        if (pending.hasRemaining()) {
            return true;
        }
        int count = reader.read(characters);
        if (count < 0) {
            return false;
        }
        String text = new String(characters, 0, count);
        pending = ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
        int fault = text.indexOf(UNDECODABLE);
        if (fault >= 0) {
            pending.put(text.substring(0, fault).getBytes(StandardCharsets.UTF_8).length, NOT_UTF8);
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
