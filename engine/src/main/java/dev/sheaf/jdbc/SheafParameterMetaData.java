package dev.sheaf.jdbc;

import dev.sheaf.SqlType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** A parameter has the type of its value, and so the type NULL until it has one. */
final class SheafParameterMetaData extends JdbcObject implements ParameterMetaData {
    private final List<SqlType> types;

    SheafParameterMetaData(List<SqlType> types) {
        this.types = types;
    }

    /** Checks JDBC's parameter number, and gives the engine's, which counts from zero. */
    static int indexOf(int parameter, int count) throws SQLException {
        if (parameter < 1 || parameter > count) {
            throw SqlErrors.misuse("There is no parameter " + parameter + ": the statement has " + count);
        }
        return parameter - 1;
    }

    private SqlType type(int parameter) throws SQLException {
        return types.get(indexOf(parameter, types.size()));
    }

    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public int isNullable(int parameter) {
        return parameterNullable;
    }

    @Override
    public int getParameterMode(int parameter) {
        return parameterModeIn;
    }

    @Override
    public boolean isSigned(int parameter) throws SQLException {
        return type(parameter).isNumeric();
    }

    @Override
    public int getPrecision(int parameter) throws SQLException {
        return JdbcType.of(type(parameter)).precision();
    }

    @Override
    public int getScale(int parameter) throws SQLException {
        return JdbcType.of(type(parameter)).scale();
    }

    @Override
    public int getParameterType(int parameter) throws SQLException {
        return JdbcType.of(type(parameter)).code();
    }

    @Override
    public String getParameterTypeName(int parameter) throws SQLException {
        return type(parameter).name();
    }

    @Override
    public String getParameterClassName(int parameter) throws SQLException {
        return JdbcType.of(type(parameter)).javaClass().getName();
    }
}
