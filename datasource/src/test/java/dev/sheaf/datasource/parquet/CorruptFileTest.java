package dev.sheaf.datasource.parquet;

import static dev.sheaf.datasource.parquet.TestColumn.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CorruptFileTest {
    /** Raise it with {@code -Dfuzz.rounds} for a longer search. */
    private static final int FUZZ_ROUNDS = Integer.getInteger("fuzz.rounds", 400);

    @TempDir
    Path folder;

    private final TestFile file = new TestFile();

    @Test
    void everyTruncationIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(write(Encoding.PLAIN));
        for (int length = 0; length < whole.length; length += 7) {
            Path cut = Files.write(folder.resolve("bad.parquet"), Arrays.copyOf(whole, length));
            assertFails(cut, ErrorKind.FILE, length < 12 ? "too short" : "truncated");
        }
    }

    @Test
    void otherFormatsAreRefused() throws IOException {
        Path path = folder.resolve("bad.parquet");
        assertFails(Files.writeString(path, "id,name\n1,one\n2,two\n"), ErrorKind.FILE, "not a Parquet file");
        assertFails(Files.writeString(path, "PARE........PARE"), ErrorKind.UNSUPPORTED, "encrypted");
        assertFails(Files.writeString(path, "PAR1........PAR1"), ErrorKind.FILE, "does not fit the file");
    }

    @Test
    void aFooterOfEndlesslyNestedStructsIsRefused() throws IOException {
        // 0xFC opens a struct in a field that the format does not define, and so does every byte after it.
        byte[] nested = new byte[1 << 20];
        Arrays.fill(nested, (byte) 0xFC);
        byte[] magic = "PAR1".getBytes(StandardCharsets.US_ASCII);
        ByteBuffer bytes = ByteBuffer.allocate(nested.length + 12).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(magic).put(nested).putInt(nested.length).put(magic);
        assertFails(Files.write(folder.resolve("bad.parquet"), bytes.array()), ErrorKind.FILE, "footer is corrupt");
    }

    @Test
    void aFooterThatClaimsAHugeListIsRefused() throws IOException {
        // The schema, as a list of 2^31 - 1 structs.
        byte[] bytes = HexFormat.of().parseHex("50415231" + "29fcffffffff07" + "07000000" + "50415231");
        assertFails(Files.write(folder.resolve("bad.parquet"), bytes), ErrorKind.FILE, "footer is corrupt");
    }

    @Test
    void aPageHeaderThatClaimsAHugeTextOrNestsEndlesslyIsRefused() throws IOException {
        file.pageRows = 100_000;
        Path path = file.write(
                folder.resolve("bad.parquet"),
                TestColumn.generated(optional("amount", Type.INT64), Encoding.PLAIN, 100_000, row -> 3L * row));
        // The statistics of a data page, with a maximum of 96 MB; and structs in a field that the format does not
        // define.
        for (String header : List.of("5c5c1880808030", "fc".repeat(500_000))) {
            byte[] bytes = Files.readAllBytes(path);
            ByteBuffer.wrap(bytes).put(4, HexFormat.of().parseHex(header));
            assertFails(
                    Files.write(folder.resolve(header.length() + "bad.parquet"), bytes),
                    ErrorKind.FILE,
                    "page header does not parse");
        }
    }

    @Test
    void aFlippedBitFailsTheChecksum() throws IOException {
        file.checksums = true;
        Path path = write(Encoding.PLAIN);
        byte[] bytes = Files.readAllBytes(path);
        bytes[200] ^= 4;
        assertFails(
                Files.write(path, bytes),
                ErrorKind.FILE,
                "column 'amount' is corrupt: a page does not match its checksum");
    }

    @Test
    void anIdPastTheDictionaryIsRefusedWhetherRowsAreDenseOrSparse() throws IOException {
        file.editHeader = header -> {
            if (header.isSetDictionary_page_header()) {
                header.getDictionary_page_header().setNum_values(99);
            }
        };
        Path path = write(Encoding.RLE_DICTIONARY);
        assertFails(path, ErrorKind.FILE, "past the 99 entries");

        TestScan sparse = TestScan.ofAllFields(path);
        sparse.wanted = row -> row == 0 || row == 99;
        assertThatExceptionOfType(SheafException.class).isThrownBy(sparse::run).withMessageContaining("past the 99");
    }

    @Test
    void aHugeDictionaryCountIsRefusedBeforeItIsAllocated() throws IOException {
        file.editHeader = header -> {
            if (header.isSetDictionary_page_header()) {
                header.getDictionary_page_header().setNum_values(Integer.MAX_VALUE);
            }
        };
        assertFails(write(Encoding.RLE_DICTIONARY), ErrorKind.FILE, "ends before its values");
    }

    @ParameterizedTest
    @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "ZSTD", "GZIP", "LZ4", "LZ4_RAW"})
    void aWrongPageSizeIsRefused(CompressionCodec codec) throws IOException {
        file.codec = codec;
        for (int error : new int[] {-1, 1}) {
            file.editHeader = header -> header.setUncompressed_page_size(header.getUncompressed_page_size() + error);
            assertFails(write(Encoding.PLAIN), ErrorKind.FILE, "column 'amount' is corrupt");
        }
    }

    @Test
    void aPageOverTheLimitIsRefused() throws IOException {
        file.editHeader = header -> header.setUncompressed_page_size(Integer.MAX_VALUE);
        assertFails(write(Encoding.PLAIN), ErrorKind.RESOURCE, "over the limit");
    }

    @Test
    void aRowCountThatDiffersFromThePagesIsRefused() throws IOException {
        file.editFooter = footer -> footer.getRow_groups().getFirst().setNum_rows(101);
        assertFails(write(Encoding.PLAIN), ErrorKind.FILE, "ends after 100 of 101 rows");
        file.editFooter = footer -> footer.getRow_groups().getFirst().setNum_rows(99);
        assertFails(write(Encoding.PLAIN), ErrorKind.FILE, "100 rows where 99 are left");
    }

    @Test
    void anUnsupportedCodecIsNamed() throws IOException {
        file.codec = CompressionCodec.LZO;
        assertFails(write(Encoding.PLAIN), ErrorKind.UNSUPPORTED, "column 'amount' uses LZO compression");
    }

    @Test
    void aFileThatChangesAfterBindingIsNotRead() throws IOException {
        TestScan scan = TestScan.ofAllFields(write(Encoding.PLAIN));
        write(Encoding.DELTA_BINARY_PACKED);
        assertThatExceptionOfType(SheafException.class).isThrownBy(scan::run).withMessageContaining("file changed");
    }

    @ParameterizedTest
    @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "LZ4"})
    void mutatedFilesReadOrFailWithTheirName(CompressionCodec codec) throws IOException {
        var random = new Random(codec.getValue());
        TestColumn[] columns = RandomColumns.generate(random.nextLong(), 300);
        file.codec = codec;
        file.pageRows = 110;
        int failures = 0;
        for (int round = 0; round < FUZZ_ROUNDS; round++) {
            file.version2 = random.nextBoolean();
            Path path = file.write(folder.resolve("bad.parquet"), columns[round % columns.length]);
            byte[] bytes = Files.readAllBytes(path);
            for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
                // Headers, levels and widths lie near the start, and are where a change does most harm.
                int reach = random.nextBoolean() ? Math.min(80, bytes.length) : bytes.length;
                bytes[random.nextInt(reach)] = (byte) (random.nextInt(3) == 0 ? -1 : random.nextInt());
            }
            try {
                TestScan scan = TestScan.ofAllFields(Files.write(path, bytes));
                int step = round % 2 == 0 ? 1 : 9;
                scan.wanted = row -> row % step == 0;
                scan.run();
            } catch (SheafException e) {
                assertThat(e.getMessage()).containsAnyOf("bad.parquet", "memory_limit");
                failures++;
            }
        }
        assertThat(failures).isBetween(FUZZ_ROUNDS / 4, FUZZ_ROUNDS - 1);
    }

    private Path write(Encoding encoding) throws IOException {
        return file.write(
                folder.resolve("bad.parquet"),
                TestColumn.generated(optional("amount", Type.INT64), encoding, 100, row -> 3L * row));
    }

    private static void assertFails(Path path, ErrorKind kind, String reason) {
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> TestScan.ofAllFields(path).run())
                .withMessageContainingAll("bad.parquet", reason)
                .extracting(SheafException::kind)
                .isEqualTo(kind);
    }
}
