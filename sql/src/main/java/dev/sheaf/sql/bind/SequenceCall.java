package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Sequence;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** {@code nextval} or {@code currval} of one sequence, which is found when the statement is bound. */
record SequenceCall(String name, Sequence sequence) implements ScalarFunction {
    static final Set<String> NAMES = Set.of("nextval", "currval");

    static Expr bind(String name, List<Expr> arguments, Binding binding) {
        if (arguments.size() != 1 || !Coercions.isImplicit(Exprs.argument(arguments.getFirst()), DataType.VARCHAR)) {
            throw Errors.invalid(name + " takes the name of a sequence, as in " + name + "('ids')");
        }
        if (!Conversions.isConstant(arguments.getFirst())) {
            throw Errors.unsupported("A sequence's name that is not constant");
        }
        Scalar text = Conversions.evaluate(arguments.getFirst());
        if (text.isNull()) {
            return Exprs.nullOf(DataType.BIGINT);
        }
        QualifiedName target = resolve(text.asText(), binding);
        Sequence sequence = binding.catalog()
                .sequence(target)
                .orElseThrow(() -> Errors.name(SqlState.UNKNOWN_TABLE, "Unknown sequence " + Errors.quote(target)));
        return new Expr.Call(new Operation.Invoke(new SequenceCall(name, sequence)), List.of(), DataType.BIGINT);
    }

    /** {@code text} is a name as SQL has it, with or without a schema. One that cannot be SQL stands for itself. */
    static QualifiedName resolve(String text, Binding binding) {
        try {
            if (Syntax.unwrap(Parsing.expression(text)) instanceof ColumnNameContext name) {
                return resolve(name.qualifiedName(), binding);
            }
        } catch (SheafException e) {
            if (e.kind() != ErrorKind.SYNTAX) {
                throw e;
            }
        }
        return search(text, binding.searchPath(), binding.catalog());
    }

    static QualifiedName resolve(QualifiedNameContext syntax, Binding binding) {
        String schema = new TableNames(binding).writtenSchema(syntax);
        return search(
                TableNames.unqualified(syntax),
                schema == null ? binding.searchPath() : List.of(schema),
                binding.catalog());
    }

    private static QualifiedName search(String name, List<String> schemas, Catalog catalog) {
        return schemas.stream()
                .map(schema -> new QualifiedName(schema, QualifiedName.Space.SEQUENCE, name))
                .filter(catalog::contains)
                .findFirst()
                .orElse(new QualifiedName(schemas.getLast(), QualifiedName.Space.SEQUENCE, name));
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(List.of(), DataType.BIGINT);
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        return (_, rows, result) -> {
            if (rows.isEmpty()) {
                return;
            }
            var values = new long[rows.count()];
            if (name.equals("nextval")) {
                sequence.next(values, values.length);
            } else {
                Arrays.fill(values, sequence.current());
            }
            long[] results = ((FixedVector) result).values();
            for (int i = 0; i < values.length; i++) {
                results[rows.rows()[i]] = values[i];
            }
        };
    }

    @Override
    public boolean canFail(CallSite call) {
        return true;
    }

    @Override
    public boolean countsCalls() {
        return true;
    }

    @Override
    public boolean isVolatile() {
        return true;
    }
}
