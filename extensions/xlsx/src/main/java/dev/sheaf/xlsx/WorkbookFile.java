package dev.sheaf.xlsx;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/**
 * A workbook that is safe to hand to the library, which sets no limits of its own. {@link #inspect} has inflated every
 * part once, since the sizes that an archive declares may lie.
 *
 * @param workingBytes about what the library holds while it reads a sheet: the archive, the shared strings, the styles
 *     and one row
 * @param hasTextResults whether any formula gives text. If none does, an empty result is one that was never computed
 */
record WorkbookFile(StoredFile file, long workingBytes, boolean hasStyles, boolean hasTextResults) {
    /** An archive is a bomb if it inflates to more than this, and also to more than so many times its size. */
    private static final long HARMLESS_BYTES = 256L << 20;

    private static final int MAX_RATIO = 200;

    /** The library copies the archive as it reads it, and a string takes more on the heap than in XML. */
    private static final int COPIES = 2;

    private static final int BUFFER_BYTES = 1 << 16;

    static WorkbookFile inspect(Storage storage, StoredFile file, MemoryReservation memory) {
        if (file.size() > MemoryReservation.MAX_ARRAY_LENGTH) {
            throw file.error(ErrorKind.RESOURCE, "a workbook may have at most 2 GiB", null);
        }
        try (MemoryReservation scratch = memory.sibling();
                FileInput input = storage.open(file)) {
            scratch.reserve(file.size());
            byte[] archive = input.read(0, (int) file.size());
            if (ReadableWorkbook.isOLE2Header(Arrays.copyOf(archive, Long.BYTES))) {
                throw file.error(
                        "it has a password, or is of the older format XLS. Save it as XLSX, without a password");
            }
            try (ZipFile zip = ZipFile.builder().setByteArray(archive).get()) {
                return inspect(file, zip);
            }
        } catch (IOException e) {
            throw damaged(file, e);
        }
    }

    private static WorkbookFile inspect(StoredFile file, ZipFile zip) throws IOException {
        long left = Math.max(HARMLESS_BYTES, MAX_RATIO * file.size());
        long held = file.size();
        boolean hasStyles = false;
        var gauge = new SheetGauge(file);
        var buffer = new byte[BUFFER_BYTES];
        for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
            String name = part.getName().toLowerCase(Locale.ROOT);
            boolean isHeld = name.contains("sharedstrings") || name.contains("styles");
            hasStyles |= name.endsWith("styles.xml");
            try (InputStream bytes = zip.getInputStream(part)) {
                for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                    Checkpoint.pass();
                    left -= count;
                    if (left < 0) {
                        throw file.error(
                                ErrorKind.RESOURCE,
                                "it looks like a zip bomb: it inflates to more than 256 MiB, and to more than "
                                        + MAX_RATIO + " times its size",
                                null);
                    }
                    held += isHeld ? count : 0;
                    if (name.contains("worksheets/")) {
                        gauge.takeSheet(buffer, count);
                    } else if (name.contains("sharedstrings")) {
                        gauge.takeStrings(buffer, count);
                    }
                }
            }
        }
        if (gauge.lacksStrings()) {
            throw file.error("it is damaged: a cell refers to a shared string that is not there");
        }
        return new WorkbookFile(file, COPIES * (held + COPIES * gauge.longestRow()), hasStyles, gauge.hasTextResults());
    }

    ReadableWorkbook open(Storage storage, MemoryReservation memory) throws IOException {
        memory.reserve(workingBytes);
        try (var bytes = new FileStream(storage.open(file))) {
            return new ReadableWorkbook(bytes, new ReadingOptions(hasStyles, false));
        }
    }

    static SheafException damaged(StoredFile file, Exception cause) {
        return file.error(ErrorKind.FILE, "it is not an XLSX workbook, or is damaged: " + cause.getMessage(), cause);
    }
}
