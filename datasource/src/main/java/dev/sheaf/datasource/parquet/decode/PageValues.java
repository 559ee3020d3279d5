package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.vector.FlatVector;

/**
 * The values of a page that does not use a dictionary. They come out as they are stored: numbers as their bits into a
 * {@code FixedVector}, and bytes as views into a {@code BytesVector}, ascending within one borrowed array. Calls only
 * move forward through the page.
 */
interface PageValues {
    /** Writes {@code count} values from number {@code first} to the positions from {@code position}. */
    void readRange(int first, int count, FlatVector target, int position);

    /** Writes the picked values, of which there is at least one, and perhaps others between them. */
    void read(Picks picks, FlatVector target);
}
