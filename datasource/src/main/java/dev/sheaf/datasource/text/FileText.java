package dev.sheaf.datasource.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.datasource.format.Compression;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A file as UTF-8 text, whatever its compression and encoding. All offsets count bytes of this text.
 *
 * @param start the offset after the byte order mark, or zero if there is none
 */
public record FileText(Storage storage, StoredFile file, Compression compression, Charset charset, int start) {
    private static final int PROBE_BYTES = 8;
    private static final int BUFFER_CHARS = 1 << 11;
    private static final int UTF8_MARK_BYTES = 3;

    /** What other files begin with, in hexadecimal. */
    private static final Map<String, String> SIGNATURES = Map.of(
            "504b0304", "a ZIP archive or an Excel workbook",
            "d0cf11e0", "an Excel workbook",
            "5041523115", "a Parquet file",
            "4152524f573100", "an Arrow file",
            "fd377a585a", "compressed with xz");

    /** The encoding is that of the byte order mark, or else that of the options. */
    public static FileText of(Storage storage, StoredFile file, TextOptions options) {
        Compression compression;
        try (FileInput input = storage.open(file)) {
            compression = Objects.requireNonNullElseGet(options.compression(), () -> Compression.of(input));
        }
        var undecoded = new FileText(storage, file, compression, UTF_8, 0);
        String head = HexFormat.of().formatHex(undecoded.head(PROBE_BYTES));
        SIGNATURES.forEach((signature, kind) -> {
            if (head.startsWith(signature)) {
                throw file.error("it is " + kind + ", not text");
            }
        });
        Charset marked = Stream.of(UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE, UTF_8)
                .filter(charset -> head.startsWith(HexFormat.of().formatHex("\uFEFF".getBytes(charset))))
                .findFirst()
                .orElse(null);
        // UTF-16 of ASCII letters is valid UTF-8, so nothing later would refuse it.
        if (marked == null && options.charset().equals(UTF_8) && head.matches("(00..00|..00..00).*")) {
            throw file.error("it starts with zero bytes. Give its encoding, as in encoding = 'utf-16le' or 'utf-16be'");
        }
        // The decoders of UTF-32 drop the mark, and the others pass it on.
        int start = marked == null || marked.name().startsWith("UTF-32") ? 0 : UTF8_MARK_BYTES;
        return new FileText(storage, file, compression, Objects.requireNonNullElse(marked, options.charset()), start);
    }

    /** Whether offsets in the text are offsets in the file, so that any part can be read alone. */
    public boolean isSeekable() {
        return compression == Compression.NONE && charset.equals(UTF_8);
    }

    /** The text from {@code offset} on. It is unchecked: see {@link #requireValid}. */
    public InputStream open(long offset) throws IOException {
        InputStream stream = compression.decompress(new FileStream(storage.open(file)));
        try {
            if (!charset.equals(UTF_8)) {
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

    /** Throws a {@link BadRow} at the first byte that the encoding does not have. */
    public void requireValid(TextChunk chunk) {
        int invalid = Utf8Check.isValid(chunk.data(), 0, chunk.length()) ? -1 : firstInvalid(chunk, 0);
        if (invalid >= 0) {
            throw new BadRow(
                    chunk.offset() + invalid,
                    "the text is not valid " + charset + ". Give its encoding, as in encoding = 'windows-1252'"
                            + " (Western Europe), 'windows-1250' (Central Europe), 'macroman' or 'shift_jis'");
        }
    }

    /** The position in the chunk of the first such byte from {@code from} on, or -1. */
    public static int firstInvalid(TextChunk chunk, int from) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.wrap(chunk.data(), from, chunk.length() - from);
        CharBuffer ignored = CharBuffer.allocate(BUFFER_CHARS);
        CoderResult result = CoderResult.OVERFLOW;
        while (result.isOverflow()) {
            result = decoder.decode(bytes, ignored.clear(), true);
        }
        return result.isError() ? bytes.position() : -1;
    }

    public SheafException error(IOException cause) {
        return file.error(ErrorKind.FILE, FileErrors.reason(cause), cause);
    }

    public SheafException error(BadRow row) {
        return error(ErrorKind.FILE, row);
    }

    /** Lines are counted only here, so that reading a sound file never pays for them. */
    public SheafException error(ErrorKind kind, BadRow row) {
        long line = 1;
        try (InputStream stream = new BufferedInputStream(open(0))) {
            int previous = 0;
            for (long at = 0; at < row.offset(); at++) {
                Checkpoint.at((int) at);
                int next = stream.read();
                line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
                previous = next;
            }
        } catch (IOException e) {
            return error(e);
        }
        return file.error(kind, "line " + line + ": " + row.reason(), null);
    }
}
