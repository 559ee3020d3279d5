package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.Storage;
import dev.sheaf.xlsx.SheetSurvey.SheetColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One sheet of each of some workbooks, as one table. Columns match by name. Tables of the same versions and options are equal. */
record XlsxTable(String name, Storage storage, List<SheetSurvey> sheets, XlsxOptions options, List<Field> fields)
        implements Table, ScanProvider {
    static XlsxTable of(String name, Storage storage, List<SheetSurvey> sheets, XlsxOptions options) {
        var types = new TreeMap<String, CellTypes>(String.CASE_INSENSITIVE_ORDER);
        var names = new ArrayList<String>();
        for (SheetSurvey sheet : sheets) {
            for (SheetColumn column : sheet.columns()) {
                if (!types.containsKey(column.name())) {
                    names.add(column.name());
                }
                types.merge(column.name(), column.types(), CellTypes::with);
            }
            SchemaUnion.checkWidth(sheet.workbook().file(), names.size());
        }
        List<Field> fields = names.stream()
                .map(each -> new Field(
                        each,
                        options.allVarchar()
                                ? DataType.VARCHAR
                                : types.getOrDefault(each, CellTypes.NONE).columnType()))
                .toList();
        return new XlsxTable(name, storage, sheets, options, fields);
    }

    @Override
    public double rowCount() {
        return (double) exactRowCount().orElseThrow();
    }

    @Override
    public OptionalLong exactRowCount() {
        return OptionalLong.of(sheets.stream().mapToLong(SheetSurvey::rowCount).sum());
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return ColumnStatistics.UNKNOWN;
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return new XlsxScanExec(this, request);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof XlsxTable other && sheets.equals(other.sheets) && options.equals(other.options);
    }

    @Override
    public int hashCode() {
        return sheets.getFirst().workbook().hashCode();
    }
}
