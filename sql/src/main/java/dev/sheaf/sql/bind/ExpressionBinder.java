package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Operands;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.CaseContext;
import dev.sheaf.sql.parser.SqlParser.CastContext;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ColumnPositionContext;
import dev.sheaf.sql.parser.SqlParser.ColumnsContext;
import dev.sheaf.sql.parser.SqlParser.ComparisonContext;
import dev.sheaf.sql.parser.SqlParser.ComplementContext;
import dev.sheaf.sql.parser.SqlParser.ConjunctionContext;
import dev.sheaf.sql.parser.SqlParser.CountedIntervalContext;
import dev.sheaf.sql.parser.SqlParser.DefaultContext;
import dev.sheaf.sql.parser.SqlParser.ExistsContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.ExtractContext;
import dev.sheaf.sql.parser.SqlParser.LambdaContext;
import dev.sheaf.sql.parser.SqlParser.ListSubqueryContext;
import dev.sheaf.sql.parser.SqlParser.ListValueContext;
import dev.sheaf.sql.parser.SqlParser.LiteralContext;
import dev.sheaf.sql.parser.SqlParser.MapValueContext;
import dev.sheaf.sql.parser.SqlParser.MembershipContext;
import dev.sheaf.sql.parser.SqlParser.NegationContext;
import dev.sheaf.sql.parser.SqlParser.NumberLiteralContext;
import dev.sheaf.sql.parser.SqlParser.OperationContext;
import dev.sheaf.sql.parser.SqlParser.OverlayContext;
import dev.sheaf.sql.parser.SqlParser.ParameterContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import dev.sheaf.sql.parser.SqlParser.PositionContext;
import dev.sheaf.sql.parser.SqlParser.PowerContext;
import dev.sheaf.sql.parser.SqlParser.ProductContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.ScalarSubqueryContext;
import dev.sheaf.sql.parser.SqlParser.SelectionContext;
import dev.sheaf.sql.parser.SqlParser.SignedContext;
import dev.sheaf.sql.parser.SqlParser.StructValueContext;
import dev.sheaf.sql.parser.SqlParser.SubstringContext;
import dev.sheaf.sql.parser.SqlParser.SumContext;
import dev.sheaf.sql.parser.SqlParser.TestContext;
import dev.sheaf.sql.parser.SqlParser.TrimContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import dev.sheaf.sql.parser.SqlParser.TypedLiteralContext;
import dev.sheaf.sql.parser.SqlParser.WhenContext;
import dev.sheaf.sql.parser.SqlParser.ZonedContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Binds an expression of any precedence level. It keeps the values, and hands predicates and calls to their classes. */
final class ExpressionBinder {
    private final Scope scope;
    private final Calls calls;
    private final Limits limits;

    ExpressionBinder(Scope scope) {
        this.scope = scope;
        this.calls = scope.binding().calls();
        this.limits = scope.binding().limits();
    }

    Binding binding() {
        return scope.binding();
    }

    Expr bind(ParserRuleContext expression) {
        ParserRuleContext syntax = Syntax.unwrap(expression);
        return limits.nested(levels(syntax), () -> dispatch(syntax));
    }

    List<Expr> bindAll(List<? extends ParserRuleContext> expressions) {
        var bound = new ArrayList<Expr>(expressions.size());
        for (ParserRuleContext expression : expressions) {
            if (ColumnSets.isUnpacked(expression)) {
                ColumnSets.unpack(expression, scope)
                        .forEach(column -> bound.add(column.value().get()));
            } else {
                bound.add(bind(expression));
            }
        }
        return bound;
    }

    /** An operand that is bound anew for each place where it stands. */
    Supplier<Expr> repeatable(ParserRuleContext expression) {
        return () -> {
            limits.repeat(expression);
            return bind(expression);
        };
    }

    /** How many operators the node stacks on its first operand. */
    private static int levels(ParserRuleContext syntax) {
        return switch (syntax) {
            case OperationContext _, SumContext _, ProductContext _, PowerContext _ -> syntax.getChildCount() / 2;
            case NegationContext _, TestContext _, ComplementContext _ -> syntax.getChildCount() - 1;
            case SelectionContext selection -> selection.selector().size();
            case ZonedContext zoned -> zoned.AT().size();
            case SignedContext signed -> signed.getChildCount() - 1;
            default -> 1;
        };
    }

    private Expr dispatch(ParserRuleContext syntax) {
        return switch (syntax) {
            case ColumnNameContext column -> new ColumnResolver(scope).resolve(column.qualifiedName());
            case CountedIntervalContext interval -> countedInterval(interval);
            case TypedLiteralContext typed ->
                Conversions.rounded(
                        Conversions.cast(
                                Literals.text(Syntax.string(typed.STRING())), Types.of(typed, scope.binding())),
                        Types.secondDigits(typed));
            case LiteralContext literal -> Literals.bind(literal);
            case ParameterContext marker -> new Expr.Literal(scope.binding().parameter(marker.start));
            case LambdaContext _ -> throw LambdaBinder.misplaced();
            case ExpressionContext or -> Predicates.or(bindAll(or.conjunction()));
            case ConjunctionContext and -> Predicates.and(bindAll(and.negation()));
            case NegationContext negation -> negation(negation);
            case TestContext test -> new PredicateBinder(scope).test(test);
            case ComparisonContext comparison -> new PredicateBinder(scope).comparison(comparison);
            case MembershipContext membership -> new PredicateBinder(scope).membership(membership);
            case OperationContext _, SumContext _, ProductContext _, PowerContext _ -> chain(syntax);
            case ComplementContext complement -> complement(complement);
            case ZonedContext zoned -> zoned(zoned);
            case SignedContext signed -> signed(signed);
            case CallContext call -> new CallBinder(scope).bind(call);
            case ScalarSubqueryContext subquery -> subquery(subquery.query(), Subqueries::scalar);
            case ExistsContext exists -> subquery(exists.query(), Subqueries::exists);
            case ListSubqueryContext list -> new NestedBinder(scope).list(list);
            case SelectionContext selection -> new NestedBinder(scope).selection(selection);
            case ColumnPositionContext position ->
                scope.namespace().at(position).column().ref();
            case ListValueContext list -> new NestedBinder(scope).list(list);
            case StructValueContext struct -> new NestedBinder(scope).struct(struct);

            case MapValueContext map -> new NestedBinder(scope).map(map);
            case CaseContext choice -> Operands.in(operands -> choice(choice, operands));
            case CastContext cast ->
                new CastBinder(scope).cast(bind(cast.expression()), cast.type(), cast.TRY_CAST() != null);
            case ExtractContext extract -> extract(extract);
            case PositionContext position ->
                calls.scalar("strpos", bindAll(position.operation()).reversed());
            case SubstringContext substring -> substring(substring);
            case OverlayContext overlay -> Operands.in(operands -> overlay(overlay, operands));
            case TrimContext trim -> trim(trim);
            case ParenthesizedContext row ->
                new RowValues(scope).struct(row.expressions().expression());
            case ColumnsContext columns -> ColumnSets.current(columns, scope);
            case DefaultContext _ -> throw Errors.invalid("DEFAULT is allowed only as a value of INSERT ... VALUES");
            default -> throw new IllegalStateException("Not an expression: " + syntax.getText());
        };
    }

    Expr subquery(QueryContext query, BiFunction<CorrelationId, PlanNode, Expr> form) {
        limits.stack();
        var row = new Correlation(scope);
        Environment inside = scope.environment().withOuter(List.of(row));
        return form.apply(row.id(), new QueryBinder(inside).bind(query).node());
    }

    private Expr negation(NegationContext syntax) {
        Expr result = bind(syntax.test());
        for (int i = syntax.NOT().size(); i > 0; i--) {
            result = Predicates.not(result);
        }
        return result;
    }

    private Expr complement(ComplementContext syntax) {
        Expr result = bind(syntax.sum());
        for (int i = syntax.BANG().size(); i > 0; i--) {
            result = calls.scalar("factorial", result);
        }
        for (Token prefix : syntax.prefixes.reversed()) {
            result = calls.scalar(prefix.getType() == SqlLexer.TILDE ? "~" : "abs", result);
        }
        return result;
    }

    /** Operands and operators alternate, and associate to the left. */
    private Expr chain(ParserRuleContext syntax) {
        Expr result = bind((ParserRuleContext) syntax.getChild(0));
        for (int i = 1; i < syntax.getChildCount(); i += 2) {
            result = infix(syntax.getChild(i).getText(), result, bind((ParserRuleContext) syntax.getChild(i + 1)));
        }
        return result;
    }

    private Expr infix(String symbol, Expr left, Expr right) {
        return switch (symbol) {
            case "**" -> calls.scalar("^", left, right);
            case "//" -> integerQuotient(left, right);
            case "^@" -> calls.scalar("starts_with", left, right);
            case "~~~" -> ShortPredicates.glob(calls, left, right);
            case "~~" -> calls.scalar("like", left, right);
            case "~~*" -> calls.scalar("ilike", left, right);
            case "!~~", "!~~*" -> Exprs.not(infix(symbol.substring(1), left, right));
            default -> {
                if (!calls.isScalar(symbol)) {
                    throw Errors.unsupported("The operator " + symbol);
                }
                yield calls.scalar(symbol, left, right);
            }
        };
    }

    private Expr integerQuotient(Expr left, Expr right) {
        Expr quotient = calls.scalar("/", left, right);
        if (!quotient.type().isInteger()) {
            throw Errors.unsupported("The operator // on anything but integers");
        }
        return quotient;
    }

    private Expr zoned(ZonedContext syntax) {
        List<Expr> operands = bindAll(syntax.signed());
        Expr result = operands.getFirst();
        for (Expr zone : operands.subList(1, operands.size())) {
            result = calls.scalar("timezone", zone, result);
        }
        return result;
    }

    private Expr signed(SignedContext syntax) {

        List<Token> signs = syntax.signs;
        Expr result;
        // The sign belongs to the number, or else the least BIGINT could not be written.
        if (syntax.type().isEmpty()
                && !signs.isEmpty()
                && Syntax.unwrap(syntax.selection()) instanceof NumberLiteralContext number) {
            result = Literals.number(signs.getLast().getText() + number.getText());
            signs = signs.subList(0, signs.size() - 1);
        } else {
            result = bind(syntax.selection());
        }
        for (TypeContext type : syntax.type()) {
            result = new CastBinder(scope).cast(result, type, false);
        }
        if (syntax.collation() != null) {
            result = CastBinder.collate(result, syntax.collation());
        }
        for (Token sign : signs.reversed()) {
            // Plus changes nothing, but takes only the types that minus takes.
            Expr negated = calls.scalar("-", result);
            result = sign.getType() == SqlLexer.MINUS ? negated : Conversions.cast(result, negated.type());
        }
        return result;
    }

    private Expr countedInterval(CountedIntervalContext syntax) {
        if (syntax.expression() != null) {
            Expr amount = bind(syntax.expression());
            boolean isCut = (amount.type().isDecimal() || amount.type().isFloating())
                    && !Literals.keepsFraction(syntax.TIME_UNIT());
            return calls.scalar(
                    "*", isCut ? calls.scalar("trunc", amount) : amount, Literals.interval("1", syntax.TIME_UNIT()));
        }
        String count = (syntax.INTEGER() != null ? syntax.INTEGER() : syntax.FRACTION()).getText();
        return Literals.interval(syntax.MINUS() != null ? "-" + count : count, syntax.TIME_UNIT());
    }

    private Expr choice(CaseContext syntax, Operands operands) {
        Supplier<Expr> operand = syntax.operand == null ? null : operands.add(repeatable(syntax.operand));
        var branches = new ArrayList<Choices.Branch>();
        for (WhenContext when : syntax.when()) {
            Expr condition = operand == null
                    ? bind(when.condition)
                    : Predicates.compare(Comparison.EQUAL, operand.get(), bind(when.condition));
            branches.add(new Choices.Branch(condition, bind(when.result)));
        }
        return Choices.caseWhen(
                branches, syntax.otherwise == null ? Exprs.nullOf(DataType.NULL) : bind(syntax.otherwise));
    }

    private Expr extract(ExtractContext syntax) {
        String field = syntax.STRING() != null
                ? Syntax.string(syntax.STRING())
                : Name.of(syntax.identifier()).lowerCase();
        return calls.scalar("date_part", Literals.text(field), bind(syntax.expression()));
    }

    private Expr substring(SubstringContext syntax) {
        List<Expr> arguments = bindAll(syntax.expressions().expression());
        if (syntax.first != null || syntax.length != null) {
            if (arguments.size() > 1) {
                throw Errors.invalid("substring takes either commas, or FROM and FOR, but not both");
            }
            arguments.add(syntax.first == null ? Literals.number("1") : bind(syntax.first));
        }
        if (syntax.length != null) {
            arguments.add(bind(syntax.length));
        }
        return calls.scalar("substring", arguments);
    }

    /** The text before a position, the new part, and what follows the replaced characters. */
    private Expr overlay(OverlayContext syntax, Operands operands) {
        Supplier<Expr> text = operands.add(repeatable(syntax.text));
        Supplier<Expr> part = operands.add(repeatable(syntax.part));
        Supplier<Expr> first = operands.add(repeatable(syntax.first));
        Expr length = syntax.length == null ? calls.scalar("length", part.get()) : bind(syntax.length);
        Expr one = Exprs.bigint(1);
        Expr before = calls.scalar("substring", text.get(), one, calls.scalar("-", first.get(), one));
        Expr after = calls.scalar("substring", text.get(), calls.scalar("+", first.get(), length));
        return calls.scalar("||", calls.scalar("||", before, part.get()), after);
    }

    /** With FROM the characters to remove come first; with a comma they come last. */
    private Expr trim(TrimContext syntax) {
        var arguments = new ArrayList<Expr>();
        if (syntax.expression() != null) {
            arguments.add(bind(syntax.expression()));
        }
        if (syntax.expressions() != null) {
            arguments.addAll(bindAll(syntax.expressions().expression()));
        }
        String name = syntax.LEADING() != null ? "ltrim" : syntax.TRAILING() != null ? "rtrim" : "trim";
        return calls.scalar(name, arguments);
    }
}
