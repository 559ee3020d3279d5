package dev.sheaf.datasource.prune;

/** The zones into which one row group is cut, in order and without gaps. */
public interface RowRanges extends Zones {
    /** One past the zone's last row. */
    long end(int zone);
}
