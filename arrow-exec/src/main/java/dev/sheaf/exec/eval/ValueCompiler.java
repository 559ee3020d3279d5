package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import java.util.List;
import java.util.OptionalInt;

/**
 * Builds the {@link Evaluator} of an expression.
 *
 * @param cachesEntries whether to look for parts that can run once per dictionary entry: false inside such a part
 */
record ValueCompiler(Workspace workspace, boolean cachesEntries) {
    static ValueCompiler forBatches(MemoryReservation memory) {
        return new ValueCompiler(new Workspace(memory, Batch.CAPACITY), true);
    }

    ValueCompiler withoutCaching() {
        return new ValueCompiler(workspace, false);
    }

    Evaluator[] compileAll(List<BoundExpr> expressions) {
        var evaluators = new Evaluator[expressions.size()];
        for (int i = 0; i < evaluators.length; i++) {
            evaluators[i] = compile(expressions.get(i));
        }
        return evaluators;
    }

    Evaluator compile(BoundExpr expression) {
        Checkpoint.tick();
        return switch (Shapes.withoutFreeCasts(expression)) {
            case BoundExpr.Input input -> {
                int index = input.index();
                yield (columns, _) -> columns[index];
            }
            case BoundExpr.Constant(Scalar value) -> {
                var constant = new ConstantVector(value);
                yield (_, _) -> constant;
            }
            case BoundExpr.Call call -> compileCall(call);
        };
    }

    private Evaluator compileCall(BoundExpr.Call call) {
        if (workspace.capacity() > 1 && call.inputs().isEmpty() && !call.isVolatile()) {
            return new OnceValue(call, workspace.memory());
        }
        // A CASE of constants has a dictionary of its own, which is smaller than any input's and never changes.
        if (cachesEntries && !ConstantCase.accepts(call)) {
            OptionalInt column = Shapes.soleColumn(call);
            if (column.isPresent()) {
                return new CachedValues(column.getAsInt(), withoutCaching().compile(call), call.type(), workspace);
            }
        }
        List<BoundExpr> arguments = call.arguments();
        return switch (call.operation()) {
            case Operation.Invoke(ScalarFunction function) -> new FunctionCall(function, call, this);
            case Operation.Cast(boolean lenient) -> new FunctionCall(Casts.function(lenient), call, this);
            case Operation.Case _ -> compileCase(call);
            case Operation.Try _ -> new TryValue(call, this);
            case Operation.Let(long variable) -> new LetValue(variable, call, this);
            case Operation.Variable _ -> throw new IllegalArgumentException("A variable outside its Let");
            case Operation.Coalesce _ -> new CoalesceValue(compileAll(arguments), call.type(), workspace);
            case Operation.And _ -> new JunctionValue(compileAll(arguments), false, workspace);
            case Operation.Or _ -> new JunctionValue(compileAll(arguments), true, workspace);
            case Operation.Not _ -> PredicateValue.of(predicates().booleanIs(arguments.getFirst(), false), workspace);
            case Operation.IsNull _ ->
                PredicateValue.neverNull(new FilterCompiler(this).compile(call, true), workspace);
            case Operation.Compare(Comparison comparison)
            when comparison.isNullSafe() ->
                PredicateValue.neverNull(new FilterCompiler(this).compile(call, true), workspace);
            case Operation.Compare(Comparison comparison) ->
                PredicateValue.of(
                        predicates().compare(comparison, arguments.getFirst(), arguments.getLast()), workspace);
            case Operation.In(List<Scalar> values)
            when Shapes.hasNull(values) -> compile(Shapes.withNullApart(call, values));
            case Operation.In(List<Scalar> values) ->
                PredicateValue.of(predicates().in(arguments.getFirst(), values, true), workspace);
        };
    }

    private Evaluator compileCase(BoundExpr.Call call) {
        var filters = new FilterCompiler(this);
        RowFilter[] conditions = Shapes.caseConditions(call).stream()
                .map(condition -> filters.compile(condition, true))
                .toArray(RowFilter[]::new);
        List<BoundExpr> results = Shapes.caseResults(call);
        return ConstantCase.accepts(call)
                ? new ConstantCase(conditions, results, call.type(), workspace)
                : new CaseValue(conditions, compileAll(results), call.type(), workspace);
    }

    PredicateCompiler predicates() {
        return new PredicateCompiler(this);
    }
}
