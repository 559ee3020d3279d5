package dev.sheaf.datasource.format;

import io.airlift.compress.v3.MalformedInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A library's decompressing stream, with its failures put into the same words whichever library it is. */
final class Decompressed extends InputStream {
    private final String codec;
    private final InputStream stored;
    private final Opener opener;

    /** Made by the first read, because making it may read a header. */
    private @Nullable InputStream plain;

    interface Opener {
        InputStream open(InputStream stored) throws IOException;
    }

    Decompressed(String codec, InputStream stored, Opener opener) {
        this.codec = codec;
        this.stored = stored;
        this.opener = opener;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        try {
            if (plain == null) {
                plain = opener.open(stored);
            }
            return plain.read(target, offset, length);
        } catch (EOFException e) {
            throw new IOException("the " + codec + " data ends early, so the file is incomplete", e);
        } catch (IOException | MalformedInputException e) {
            throw new IOException("the " + codec + " data is damaged: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        (plain == null ? stored : plain).close();
    }
}
