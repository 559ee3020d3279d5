package dev.sheaf.datasource.format;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.FileOutput;
import io.airlift.compress.v3.zstd.ZstdInputStream;
import io.airlift.compress.v3.zstd.ZstdOutputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** How a text file is compressed as a whole. */
public enum Compression {
    NONE("", "(?!)"),
    GZIP(".gz", "1f8b"),

    /** A file may also start with a skippable frame, as those of {@code pzstd} do. */
    ZSTD(".zst", "28b52ffd|5.2a4d18");

    public static final String OPTION = "compression";

    private static final int MAGIC_BYTES = 4;
    private static final int BUFFER_BYTES = 1 << 16;

    private final String suffix;
    private final Pattern hexMagic;

    Compression(String suffix, String hexMagic) {
        this.suffix = suffix;
        this.hexMagic = Pattern.compile(hexMagic);
    }

    /** What the option {@code compression} says, unless it is missing or {@code auto}. */
    public static Optional<Compression> stated(ReadOptions options) {
        String text = options.text(OPTION).orElse("auto");
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "auto" -> Optional.empty();
            case "gzip" -> Optional.of(GZIP);
            case "zstd" -> Optional.of(ZSTD);
            case "none", "uncompressed" -> Optional.of(NONE);
            default -> throw ReadOptions.invalid(OPTION, "must be gzip, zstd or none, not '" + text + "'");
        };
    }

    /** By the first bytes, since browsers unpack what they download. The name speaks only for a file cut off at once. */
    public static Compression of(FileInput input) {
        byte[] head = input.read(0, (int) Math.min(MAGIC_BYTES, input.file().size()));
        String hex = HexFormat.of().formatHex(head);
        return Arrays.stream(values())
                .filter(compression -> compression.hexMagic.matcher(hex).lookingAt())
                .findFirst()
                .orElse(head.length < MAGIC_BYTES ? ofName(input.file().path()) : NONE);
    }

    public static Compression ofName(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return Stream.of(GZIP, ZSTD)
                .filter(compression -> lowerCase.endsWith(compression.suffix))
                .findFirst()
                .orElse(NONE);
    }

    /** By the option, or else by the target's name. */
    public static Compression ofOutput(FileOutput target, ReadOptions options) {
        return stated(options).orElse(ofName(target.location()));
    }

    /** A text format's extensions, and then each with the suffix of each compression. */
    public static List<String> extensions(String... plain) {
        return Arrays.stream(values())
                .flatMap(compression -> Arrays.stream(plain).map(extension -> extension + compression.suffix))
                .toList();
    }

    /** {@code a.tsv} for {@code a.tsv.gz}. */
    public static String withoutSuffix(String name) {
        return name.substring(0, name.length() - ofName(name).suffix.length());
    }

    /** What it adds to a file's name. */
    public String suffix() {
        return suffix;
    }

    /**
     * The result closes {@code stored}. Data that is damaged or ends early gives an {@code IOException} whose message is
     * the reason to show.
     */
    public InputStream decompress(InputStream stored) {
        return switch (this) {
            case NONE -> stored;
            case GZIP -> new Decompressed("gzip", stored, source -> new GZIPInputStream(source, BUFFER_BYTES));
            case ZSTD ->
                new Decompressed(
                        "zstd",
                        stored,
                        source -> ZstdInputStream.create(new BufferedInputStream(source, BUFFER_BYTES)));
        };
    }

    OutputStream compress(OutputStream stored) throws IOException {
        return switch (this) {
            case NONE -> stored;
            case GZIP -> new GZIPOutputStream(stored);
            case ZSTD -> ZstdOutputStream.create(stored);
        };
    }
}
