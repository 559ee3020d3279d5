package dev.sheaf.jdbc;

import java.io.InputStream;
import java.net.URL;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import org.jspecify.annotations.Nullable;

/** The methods that need no state: fixed answers, hints that change nothing, and what Sheaf does not support. */
abstract class ResultSetDefaults extends ReadOnlyResultSet {
    @Override
    public @Nullable SQLWarning getWarnings() {
        return null;
    }

    @Override
    public void clearWarnings() {}

    @Override
    public void setFetchDirection(int direction) {}

    @Override
    public int getFetchDirection() {
        return FETCH_FORWARD;
    }

    @Override
    public void setFetchSize(int rows) {}

    @Override
    public int getFetchSize() {
        return 0;
    }

    @Override
    public int getType() {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() {
        return CONCUR_READ_ONLY;
    }

    @Override
    public boolean rowUpdated() {
        return false;
    }

    @Override
    public boolean rowInserted() {
        return false;
    }

    @Override
    public boolean rowDeleted() {
        return false;
    }

    @Override
    public int getHoldability() {
        return HOLD_CURSORS_OVER_COMMIT;
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(int column) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getUnicodeStream");
    }

    @Deprecated
    @Override
    public InputStream getUnicodeStream(String label) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getUnicodeStream");
    }

    @Override
    public String getCursorName() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getCursorName");
    }

    @Override
    public boolean isLast() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.isLast");
    }

    @Override
    public void beforeFirst() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.beforeFirst");
    }

    @Override
    public void afterLast() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.afterLast");
    }

    @Override
    public boolean first() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.first");
    }

    @Override
    public boolean last() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.last");
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.absolute");
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.relative");
    }

    @Override
    public boolean previous() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.previous");
    }

    @Override
    public void insertRow() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.insertRow");
    }

    @Override
    public void deleteRow() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.deleteRow");
    }

    @Override
    public void refreshRow() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.refreshRow");
    }

    @Override
    public void cancelRowUpdates() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.cancelRowUpdates");
    }

    @Override
    public void moveToInsertRow() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.moveToInsertRow");
    }

    @Override
    public void moveToCurrentRow() throws SQLException {
        throw SqlErrors.unsupported("ResultSet.moveToCurrentRow");
    }

    @Override
    public Ref getRef(int column) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getRef");
    }

    @Override
    public Ref getRef(String label) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getRef");
    }

    @Override
    public URL getURL(int column) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getURL");
    }

    @Override
    public URL getURL(String label) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getURL");
    }

    @Override
    public RowId getRowId(int column) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getRowId");
    }

    @Override
    public RowId getRowId(String label) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getRowId");
    }

    @Override
    public SQLXML getSQLXML(int column) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getSQLXML");
    }

    @Override
    public SQLXML getSQLXML(String label) throws SQLException {
        throw SqlErrors.unsupported("ResultSet.getSQLXML");
    }
}
