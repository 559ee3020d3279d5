package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Assembles batches from the pages of one chunk. See {@link ColumnReader} for the contract. */
final class ChunkReader {
    private final ColumnBuffers buffers;
    private final DecodeSpace workspace;
    private final PageReader pages;
    private final boolean expectNulls;
    private boolean hasDictionary;
    private @Nullable DataPage page;

    private sealed interface DataPage {
        Levels levels();
    }

    private record IdPage(Levels levels, RunDecoder ids) implements DataPage {}

    private record ValuePage(Levels levels, PageValues values) implements DataPage {}

    ChunkReader(PageReader pages, ColumnChunk chunk, ColumnBuffers buffers, DecodeSpace workspace) {
        this.pages = pages;
        this.buffers = buffers;
        this.workspace = workspace;
        Statistics statistics = chunk.getMeta_data().getStatistics();
        expectNulls = buffers.column.optional() && statistics != null && statistics.getNull_count() > 0;
    }

    Vector read(long firstRow, Selection selection) {
        int[] rows = selection.rows();
        int count = selection.count();
        Selection dictionaryRows = workspace.dictionaryRows.setCount(0);
        FlatVector flat = null;
        for (int from = 0, to; from < count; from = to) {
            DataPage current = pageOf(firstRow + rows[from]);
            to = endOfPage(selection, from, pages.endRow() - firstRow);
            boolean isOnlyPage = to - from == count;
            int shift = (int) (firstRow - pages.firstRow());
            Picks picks = current.levels().pick(rows, from, to, shift, workspace);
            if (buffers.levels != null) {
                current.levels().copyTo(buffers.levels, rows[from] + shift, rows[to - 1] + 1 - rows[from], rows[from]);
            }
            switch (current) {
                case IdPage(Levels _, RunDecoder ids) -> {
                    buffers.dictionary().readIds(ids, picks);
                    if (!isOnlyPage) {
                        System.arraycopy(rows, from, dictionaryRows.rows(), dictionaryRows.count(), to - from);
                        dictionaryRows.setCount(dictionaryRows.count() + to - from);
                    }
                }
                case ValuePage(Levels _, PageValues values) -> {
                    if (flat == null) {
                        flat = buffers.flat().vector();
                        flat.reset();
                    }
                    buffers.flat().read(values, picks, isOnlyPage);
                }
            }
        }
        if (flat == null) {
            return buffers.dictionary().vector();
        }
        if (!dictionaryRows.isEmpty()) {
            // The writer gave up on its dictionary in the middle of this batch.
            flat.assign(buffers.dictionary().vector(), dictionaryRows);
        }
        return flat;
    }

    /** The first entry of the selection, from {@code from} on, whose position is not before {@code pageEnd}. */
    private static int endOfPage(Selection selection, int from, long pageEnd) {
        if (selection.end() <= pageEnd) {
            return selection.count();
        }
        int found = Arrays.binarySearch(selection.rows(), from, selection.count(), (int) pageEnd);
        return found >= 0 ? found : -found - 1;
    }

    @Nullable
    DictionaryVector dictionary() {
        if (!hasDictionary && pages.endRow() == 0) {
            PageHeader header = pages.next(0);
            if (header.getType() == PageType.DICTIONARY_PAGE) {
                loadDictionary(header);
            } else {
                page = load(header);
            }
        }
        return hasDictionary ? buffers.dictionary().vector() : null;
    }

    private DataPage pageOf(long row) {
        if (page == null || row >= pages.endRow()) {
            page = loadPageOf(row);
        }
        return page;
    }

    private DataPage loadPageOf(long row) {
        PageHeader header = pages.next(row);
        while (header.getType() == PageType.DICTIONARY_PAGE) {
            loadDictionary(header);
            header = pages.next(row);
        }
        return load(header);
    }

    private DataPage load(PageHeader header) {
        PageReader.Body body = pages.load(header, buffers.page);
        Bytes values = body.values();
        Levels levels = Levels.read(header, body, (int) (pages.endRow() - pages.firstRow()), buffers.column.nesting());
        Encoding encoding = header.getType() == PageType.DATA_PAGE
                ? header.getData_page_header().getEncoding()
                : header.getData_page_header_v2().getEncoding();
        boolean hasIds = encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
        if (hasIds && hasDictionary) {
            return new IdPage(levels, new RunDecoder(values, levels.valueCount() == 0 ? 0 : values.readByte()));
        }
        if (hasIds && levels.valueCount() > 0) {
            throw PageException.corrupt("a page needs a dictionary, and its chunk has none");
        }
        return new ValuePage(levels, buffers.encodings.open(encoding, values, levels.valueCount()));
    }

    private void loadDictionary(PageHeader header) {
        DictionaryPageHeader details = header.getDictionary_page_header();
        if (hasDictionary || details == null || details.getNum_values() < 0) {
            throw PageException.corrupt("a chunk has a second or malformed dictionary page");
        }
        if (details.getEncoding() != Encoding.PLAIN && details.getEncoding() != Encoding.PLAIN_DICTIONARY) {
            throw PageException.unsupported("the encoding " + details.getEncoding() + " for its dictionary");
        }
        int count = details.getNum_values();
        PageValues entries = buffers.encodings.plain(
                pages.load(header, buffers.dictionaryPage).values(), count);
        buffers.dictionary().load(entries, count, expectNulls);
        hasDictionary = true;
    }
}
