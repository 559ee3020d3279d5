package dev.sheaf.datasource.csv.text;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file as UTF-8 text, whatever its compression and encoding. All offsets in a CSV file count bytes of this text. */
public record CsvText(Storage storage, StoredFile file, boolean gzip, Charset charset) {
    private static final int BUFFER_BYTES = 1 << 16;

    public CsvText in(Charset other) {
        return new CsvText(storage, file, gzip, other);
    }

    /** Whether offsets in the text are offsets in the file, so that any part can be read alone. */
    public boolean isSeekable() {
        return !gzip && charset.equals(StandardCharsets.UTF_8);
    }

    /** The text from {@code offset} on. A file that is said to be UTF-8 is passed on unchecked. */
    public InputStream open(long offset) throws IOException {
        InputStream stream = new FileStream(storage.open(file));
        try {
            if (gzip) {
                stream = new GZIPInputStream(stream, BUFFER_BYTES);
            }
            if (!charset.equals(StandardCharsets.UTF_8)) {
                stream = new Transcoder(stream, charset);
            }
            stream.skipNBytes(offset);
            return stream;
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    /** The first {@code length} bytes, or all if there are fewer. */
    public byte[] head(int length) {
        try (InputStream stream = open(0)) {
            return stream.readNBytes(length);
        } catch (IOException e) {
            throw error(e);
        }
    }

    public SheafException error(IOException cause) {
        String reason = switch (cause) {
            case EOFException _ when gzip -> "the gzip data ends early, so the file is incomplete";
            case ZipException _ -> "the gzip data is damaged: " + cause.getMessage();
            default -> FileErrors.reason(cause);
        };
        return file.error(ErrorKind.FILE, reason, cause);
    }

    /** Lines are counted only here, so that reading a sound file never pays for them. */
    public SheafException error(BadRow row) {
        long line = 1;
        try (InputStream stream = new BufferedInputStream(open(0))) {
            int previous = 0;
            for (long at = 0; at < row.offset(); at++) {
                int next = stream.read();
                line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
                previous = next;
            }
        } catch (IOException e) {
            return error(e);
        }
        return file.error("line " + line + ": " + row.reason());
    }
}
