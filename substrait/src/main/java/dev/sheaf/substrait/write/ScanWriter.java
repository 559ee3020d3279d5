package dev.sheaf.substrait.write;

import com.google.protobuf.Any;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.substrait.mapping.Extension;
import dev.sheaf.substrait.mapping.FileLocations;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression;
import io.substrait.proto.ReadRel;
import io.substrait.proto.ReadRel.LocalFiles.FileOrFiles;
import java.util.stream.IntStream;

/** Writes a scan as the read of a named table, of local files, or of an extension table. */
final class ScanWriter {
    private ScanWriter() {}

    static ReadRel.Builder write(PlanNode.Scan scan, Declarations declarations) {
        if (!(scan.table() instanceof NamedSource source)) {
            throw PlanErrors.unwritable("the table " + scan.table().name() + ", which has no name in the session,");
        }
        ReadRel.Builder read = ReadRel.newBuilder().setBaseSchema(ProtoTypes.schema(source.fields()));
        if (!scan.fields()
                .equals(IntStream.range(0, source.fields().size()).boxed().toList())) {
            Expression.MaskExpression.StructSelect.Builder kept =
                    read.getProjectionBuilder().setMaintainSingularStruct(true).getSelectBuilder();
            scan.fields().forEach(field -> kept.addStructItemsBuilder().setField(field));
        }
        return switch (source.origin()) {
            case NamedSource.InCatalog entry ->
                read.setNamedTable(ReadRel.NamedTable.newBuilder().addAllNames(entry.parts()));
            case NamedSource.AtLocation files ->
                read.setLocalFiles(ReadRel.LocalFiles.newBuilder().addItems(item(files)));
            case NamedSource.FromFunction call ->
                read.setExtensionTable(ReadRel.ExtensionTable.newBuilder()
                        .setDetail(Any.pack(tableFunction(source.name(), call, declarations))));
        };
    }

    private static FileOrFiles.Builder item(NamedSource.AtLocation files) {
        FileOrFiles.Builder item = FileLocations.write(files.location());
        return files.isParquet()
                ? item.setParquet(FileOrFiles.ParquetReadOptions.getDefaultInstance())
                : item.setExtension(FileLocations.FORMAT_BY_NAME);
    }

    /** The positional arguments, and then each named one as a keyword followed by its value. */
    private static Expression.ScalarFunction tableFunction(
            String name, NamedSource.FromFunction call, Declarations declarations) {
        Expression.ScalarFunction.Builder function =
                Expression.ScalarFunction.newBuilder().setFunctionReference(declarations.anchor(Extension.SHEAF, name));
        call.arguments().forEach(value -> function.addArgumentsBuilder().setValue(ExpressionWriter.literal(value)));
        call.options().forEach((option, value) -> {
            function.addArgumentsBuilder().setEnum(option);
            function.addArgumentsBuilder().setValue(ExpressionWriter.literal(value));
        });
        return function.build();
    }
}
