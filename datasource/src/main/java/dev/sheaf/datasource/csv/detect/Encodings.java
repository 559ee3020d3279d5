package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.BadRow;
import dev.sheaf.datasource.csv.text.Chunk;
import dev.sheaf.datasource.csv.text.CsvText;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a file's compression and encoding. Text is taken for UTF-8 until a byte proves that it is not. */
final class Encodings {
    static final Charset WESTERN = Charset.forName("windows-1252");

    private static final int PROBE_BYTES = 64;
    private static final int BUFFER_SIZE = 1 << 14;

    /** A word of a Western language hardly ever has this many accented letters in a row. */
    private static final int LONG_RUN = 4;

    /** What other files begin with, in hexadecimal. */
    private static final Map<String, String> SIGNATURES = Map.of(
            "504b0304", "a ZIP archive or an Excel workbook",
            "d0cf11e0", "an Excel workbook",
            "5041523115", "a Parquet file",
            "4152524f573100", "an Arrow file",
            "28b52ffd", "compressed with zstd",
            "fd377a585a", "compressed with xz");

    private Encodings() {}

    static CsvText open(Storage storage, StoredFile file, CsvOptions.Source stated) {
        var raw = new CsvText(storage, file, false, StandardCharsets.UTF_8);
        // A name is no proof, since browsers unpack what they download. It only speaks for a file cut off at once.
        boolean gzip = Objects.requireNonNullElse(
                stated.gzip(), file.size() < 2 ? file.path().endsWith(".gz") : startsWith(raw.head(2), "1f8b"));
        var text = new CsvText(storage, file, gzip, StandardCharsets.UTF_8);
        byte[] head = text.head(PROBE_BYTES);
        SIGNATURES.forEach((signature, kind) -> {
            if (startsWith(head, signature)) {
                throw file.error("it is " + kind + ", not CSV text");
            }
        });
        Charset wide = wideEncoding(head);
        Charset charset = stated.charset();
        if (charset == null || (charset.equals(StandardCharsets.UTF_16) && wide != null)) {
            charset = Objects.requireNonNullElse(wide, StandardCharsets.UTF_8);
        }
        return text.in(charset);
    }

    /** Without a byte-order mark, UTF-16 shows in the zero byte that each ASCII character has. */
    private static @Nullable Charset wideEncoding(byte[] head) {
        if (startsWith(head, "fffe0000") || startsWith(head, "0000feff")) {
            return StandardCharsets.UTF_32;
        }
        int[] zeros = new int[2];
        for (int i = 0; i < head.length; i++) {
            zeros[i % 2] += head[i] == 0 ? 1 : 0;
        }
        if (startsWith(head, "fffe") || (zeros[0] == 0 && zeros[1] > head.length / 4)) {
            return StandardCharsets.UTF_16LE;
        }
        boolean bigEndian = startsWith(head, "feff") || (zeros[1] == 0 && zeros[0] > head.length / 4);
        return bigEndian ? StandardCharsets.UTF_16BE : null;
    }

    /** The length of the byte-order mark that the text begins with, or zero. */
    static int markLength(byte[] head) {
        return startsWith(head, "efbbbf") ? 3 : 0;
    }

    private static boolean startsWith(byte[] head, String hexadecimal) {
        byte[] prefix = HexFormat.of().parseHex(hexadecimal);
        return Arrays.equals(head, 0, Math.min(head.length, prefix.length), prefix, 0, prefix.length);
    }

    static void requireUtf8(Chunk chunk) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer bytes = ByteBuffer.wrap(chunk.data(), 0, chunk.length());
        CharBuffer ignored = CharBuffer.allocate(BUFFER_SIZE);
        CoderResult result = CoderResult.OVERFLOW;
        while (result.isOverflow()) {
            result = decoder.decode(bytes, ignored.clear(), true);
        }
        if (result.isError()) {
            throw new Undecodable(chunk.offset() + bytes.position());
        }
    }

    /**
     * Whether a file that is not UTF-8 reads as Western text. Any bytes can be decoded that way, so this looks for signs
     * to the contrary: a part in UTF-8, or the long runs of high bytes that other alphabets make.
     */
    static boolean looksWestern(CsvText text) {
        long high = 0;
        long inLongRuns = 0;
        int run = 0;
        int previous = 0;
        byte[] buffer = new byte[BUFFER_SIZE];
        try (InputStream stream = text.open(0)) {
            for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
                for (int i = 0; i < count; i++) {
                    int next = Byte.toUnsignedInt(buffer[i]);
                    if (isUtf8Pair(previous, next)) {
                        return false;
                    }
                    run = buffer[i] < 0 ? run + 1 : 0;
                    high += Math.min(run, 1);
                    inLongRuns += run == LONG_RUN ? LONG_RUN : (run > LONG_RUN ? 1 : 0);
                    previous = next;
                }
            }
        } catch (IOException e) {
            throw text.error(e);
        }
        return inLongRuns <= high / LONG_RUN;
    }

    /** How UTF-8 begins a Latin letter, typographic punctuation and the byte-order mark. */
    private static boolean isUtf8Pair(int first, int second) {
        return (first == 0xC3 && (second & 0xC0) == 0x80)
                || (first == 0xE2 && second == 0x80)
                || (first == 0xEF && second == 0xBB);
    }

    /** A byte that the assumed encoding does not have. */
    static final class Undecodable extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final long offset;

        Undecodable(long offset) {
            super(null, null, false, false);
            this.offset = offset;
        }

        SheafException in(CsvText text) {
            return text.error(new BadRow(
                    offset,
                    "the text is not valid " + text.charset()
                            + ". Give its encoding, as in encoding = 'windows-1251' or 'shift_jis'"));
        }
    }
}
