package dev.sheaf.database.catalog;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.parquet.meta.FooterListing;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table functions that tell about files: {@code glob}, {@code read_text}, {@code read_blob}, and those of Parquet's footers. */
final class FileListings {
    private static final String GLOB = "glob";
    private static final String READ_TEXT = "read_text";
    private static final String READ_BLOB = "read_blob";

    /** The rows are outside the memory budget. */
    private static final int MAX_FOOTER_ROWS = 250_000;

    /** So are the contents of files. */
    private static final int MAX_CONTENT_MIB = 64;

    private FileListings() {}

    static Stream<String> names() {
        return Stream.concat(
                Stream.of(GLOB, READ_TEXT, READ_BLOB),
                Arrays.stream(FooterListing.values()).map(FooterListing::functionName));
    }

    /** It sees what the session of {@code files} may read. */
    static Optional<TableFunction> function(String name, FileFormats files) {
        if (name.equals(GLOB)) {
            return Optional.of(withoutOptions(name, arguments -> glob(files.listIfAny(name, arguments))));
        }
        if (name.equals(READ_TEXT) || name.equals(READ_BLOB)) {
            return Optional.of(withoutOptions(name, arguments -> contents(name, files.list(name, arguments))));
        }
        return Arrays.stream(FooterListing.values())
                .filter(listing -> listing.functionName().equals(name))
                .findFirst()
                .map(listing -> withoutOptions(name, arguments -> footers(listing, files.list(name, arguments))));
    }

    private static TableFunction withoutOptions(String name, Function<List<Scalar>, Table> rows) {
        return (arguments, options) -> {
            if (!options.isEmpty()) {
                throw new SheafException(ErrorKind.INVALID, name + " takes no options");
            }
            return rows.apply(arguments);
        };
    }

    private static Table glob(List<StoredFile> files) {
        var table = new SystemTable(GLOB, "file");
        files.forEach(file -> table.add(file.path()));
        return table.build();
    }

    private static Table contents(String name, FileSet files) {
        if (files.files().stream().mapToLong(StoredFile::size).sum() > MAX_CONTENT_MIB << 20) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    name + " would read more than " + MAX_CONTENT_MIB + " MiB, which is the limit; name fewer files");
        }
        boolean isText = name.equals(READ_TEXT);
        var table = new SystemTable(
                name,
                "filename, content " + (isText ? "VARCHAR" : "BLOB") + ", size BIGINT, last_modified TIMESTAMPTZ");
        for (StoredFile file : files.files()) {
            try (var stream = new FileStream(files.storage().open(file))) {
                byte[] bytes = stream.readAllBytes();
                Object content = isText
                        ? StandardCharsets.UTF_8
                                .newDecoder()
                                .decode(ByteBuffer.wrap(bytes))
                                .toString()
                        : bytes;
                table.add(file.path(), content, file.size(), file.modified().truncatedTo(ChronoUnit.MICROS));
            } catch (CharacterCodingException e) {
                throw file.error(ErrorKind.DATA, "it is not UTF-8; use " + READ_BLOB, e);
            } catch (IOException e) {
                throw file.error(ErrorKind.FILE, String.valueOf(e.getMessage()), e);
            }
        }
        return table.build();
    }

    private static Table footers(FooterListing listing, FileSet files) {
        var table = new SystemTable(listing.functionName(), listing.columns());
        var count = new AtomicInteger();
        for (StoredFile file : files.files()) {
            listing.list(files.storage(), file, values -> {
                if (count.incrementAndGet() > MAX_FOOTER_ROWS) {
                    throw new SheafException(
                            ErrorKind.RESOURCE,
                            listing.functionName() + " would give more than " + MAX_FOOTER_ROWS
                                    + " rows, which is the limit; name fewer files");
                }
                table.add(values);
            });
        }
        return table.build();
    }
}
