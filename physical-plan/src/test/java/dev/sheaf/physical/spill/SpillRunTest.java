package dev.sheaf.physical.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.storage.TempFolder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillRunTest {
    private static final List<DataType> TYPES =
            List.of(DataType.BIGINT, DataType.decimal(38, 0), DataType.VARCHAR, DataType.BIGINT);
    private static final int BLOCK_BYTES = 8 << 10;

    private final MemoryBudget budget = new MemoryBudget(1 << 20);
    private final MemoryReservation memory = budget.reservation("Test");
    private final Metrics metrics = new Metrics();
    private final SplittableRandom random = new SplittableRandom(1);
    private SpillSpace space;
    private Spiller spiller;

    @TempDir
    Path folder;

    @BeforeEach
    void open() {
        space = new SpillSpace(new TempFolder(folder), 64 << 20);
        spiller = space.spiller("TestExec", metrics);
    }

    @AfterEach
    void leavesNothing() {
        spiller.close();
        assertThat(space.used()).isZero();
        assertThat(budget.used()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1 << 20})
    void interleavedRunsOfAnyEncodingReadBackTwiceWithOrWithoutBuffers(long limitWhileWriting) {
        budget.setLimit(limitWhileWriting);
        List<RunWriter> writers = Stream.generate(() -> spiller.newRun(TYPES, BLOCK_BYTES, memory))
                .limit(5)
                .toList();
        List<List<String>> written =
                Stream.<List<String>>generate(ArrayList::new).limit(5).toList();
        for (int i = 0; i < 200; i++) {
            Batch batch = randomBatch();
            writers.get(i % 5).append(batch);
            written.get(i % 5).addAll(texts(batch));
        }
        assertThat(budget.used()).isLessThanOrEqualTo(5L * BLOCK_BYTES);
        budget.setLimit(1 << 20);
        for (int i = 0; i < 5; i++) {
            try (SpillRun run = writers.get(i).finish()) {
                assertThat(run.rows()).isEqualTo(written.get(i).size());
                assertThat(texts(run)).isEqualTo(written.get(i)).isEqualTo(texts(run));
            }
        }
        assertThat(space.used()).isZero();
    }

    @Test
    void aReaderHoldsAboutTwoBlocksAndTheFileIsCompressed() {
        try (SpillRun run = runOf(20);
                RunReader reader = run.read(memory)) {
            assertThat(reader.next()).isNotNull();
            assertThat(budget.used()).isBetween(1L, 3L * BLOCK_BYTES);
            assertThat(metrics.counter("bytes_spilled").sum())
                    .isEqualTo(space.used())
                    .isLessThan(run.bytes() / 2);
        }
    }

    @Test
    void aRowLargerThanABlockAndRowsWithoutColumnsAreKept() {
        var large =
                new Batch(new Vector[] {new ConstantVector(Scalar.ofText("x".repeat(300_000)))}, Selection.first(2));
        RunWriter texts = spiller.newRun(List.of(DataType.VARCHAR), BLOCK_BYTES, memory);
        texts.append(large);
        try (RunReader reader = texts.finish().read(memory)) {
            assertThat(reader.next().column(0).get(0, DataType.VARCHAR).asText())
                    .hasSize(300_000);
        }
        RunWriter counts = spiller.newRun(List.of(), BLOCK_BYTES, memory);
        IntStream.range(0, 10).forEach(_ -> counts.append(new Vector[0], Selection.first(700)));
        assertThat(texts(counts.finish())).hasSize(7000);
    }

    @Test
    void theSpaceOfAClosedRunIsUsedAgain() {
        SpillRun first = runOf(40);
        SpillRun last = runOf(1);
        long size = space.used();
        first.close();
        SpillRun smaller = runOf(10);
        assertThat(space.used()).isEqualTo(size);
        assertThat(texts(smaller)).hasSize((int) smaller.rows());
        last.close();
        assertThat(space.used()).isLessThan(size);
    }

    @Test
    void theDiskLimitNamesTheOperatorAndTheSetting() {
        space.configure(new TempFolder(folder), 10_000);
        assertThatThrownBy(() -> runOf(40))
                .isInstanceOf(SheafException.class)
                .hasMessageContainingAll("TestExec", "max_temp_directory_size of 10000");
        memory.close();
    }

    @Test
    void theFirstSpillRemovesWhatAKilledProcessLeftAndNothingElse() throws IOException {
        Path leftover = Files.createFile(folder.resolve("sheaf-" + UUID.randomUUID() + ".spill"));
        Path foreign = Files.createFile(folder.resolve("sheaf-notes.spill"));
        runOf(1).close();
        assertThat(leftover).doesNotExist();
        Files.delete(foreign);
    }

    private SpillRun runOf(int batches) {
        RunWriter writer = spiller.newRun(TYPES, BLOCK_BYTES, memory);
        IntStream.range(0, batches).forEach(_ -> writer.append(randomBatch()));
        return writer.finish();
    }

    /** Flat, sometimes wide, dictionary and constant columns, sometimes with NULLs, under a selection of any density. */
    private Batch randomBatch() {
        FlatVector[] flat = FlatVector.allocate(TYPES, MemoryReservation.unbudgeted());
        boolean hasNulls = random.nextBoolean();
        boolean isWide = random.nextInt(3) == 0;
        int keptOf1000 = random.nextBoolean() ? 10 : 1 + random.nextInt(1000);
        var ids = new int[Batch.CAPACITY];
        var rows = new Selection();
        int count = 0;
        for (int row = 0; row < Batch.CAPACITY; row++) {
            ((FixedVector) flat[0]).values()[row] = random.nextInt(100);
            ((FixedVector) flat[1]).set(row, isWide ? random.nextInt(3) : -1, -1 - random.nextInt(9));
            ((BytesVector) flat[2]).set(row, "ab".repeat(random.nextInt(9)).getBytes(StandardCharsets.UTF_8));
            if (hasNulls && random.nextInt(4) == 0) {
                flat[random.nextInt(3)].setNull(row);
            }
            ids[row] = random.nextInt(Batch.CAPACITY);
            rows.rows()[count] = row;
            count += row == 0 || random.nextInt(1000) < keptOf1000 ? 1 : 0;
        }
        var constant =
                new ConstantVector(hasNulls ? Scalar.nullOf(DataType.BIGINT) : Scalar.ofLong(DataType.BIGINT, 7));
        return new Batch(
                new Vector[] {flat[0], flat[1], DictionaryVector.view(flat[2], ids), constant}, rows.setCount(count));
    }

    private List<String> texts(SpillRun run) {
        var texts = new ArrayList<String>();
        RunReader reader = run.read(memory);
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
            texts.addAll(texts(batch));
        }
        return texts;
    }

    private static List<String> texts(Batch batch) {
        return Arrays.stream(batch.rows().rows(), 0, batch.count())
                .mapToObj(row -> IntStream.range(0, batch.columns().length)
                        .mapToObj(column -> batch.column(column).get(row, TYPES.get(column)))
                        .toList()
                        .toString())
                .toList();
    }
}
