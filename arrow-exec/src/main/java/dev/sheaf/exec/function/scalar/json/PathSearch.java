package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the functions of a document and a path have in common. One path gives one answer. A list of paths gives a list of
 * answers, and so does a wildcard, which must be a constant since it decides the type.
 */
final class PathSearch implements Kernel {
    private static final DataType PATHS = DataType.list(DataType.VARCHAR);

    static final Parameter PATH = new Parameter(
            "path",
            argument -> Stream.of(DataType.VARCHAR, DataType.BIGINT, PATHS)
                    .filter(type -> Coercions.isImplicit(argument, type))
                    .findFirst()
                    .orElse(null));

    /** What a function says about the value that it has found. */
    @FunctionalInterface
    interface Answer {
        void write(JsonDocument document, int node, FlatVector result, int position);

        default void writeAbsent(FlatVector result, int position) {
            result.setNull(position);
        }
    }

    private final CallSite call;
    private final DataType answerType;
    private final Answer answer;
    private final DocumentArgument json;
    private final NestedWriter list;
    private final FlatVector element;
    private final boolean isConstant;
    private final boolean hasManyPaths;
    private final boolean hasManyAnswers;
    private @Nullable List<JsonPath> paths;

    PathSearch(CallSite call, DataType answerType, Answer answer, MemoryReservation memory) {
        this.call = call;
        this.answerType = answerType;
        this.answer = answer;
        json = new DocumentArgument(call, 0, memory);
        list = new NestedWriter(memory);
        element = FlatVector.allocate(answerType, 1, memory);
        boolean hasPath = call.arguments().size() > 1;
        isConstant = !hasPath || call.constant(1) != null;
        hasManyPaths = hasPath && call.type(1).equals(PATHS);
        hasManyAnswers = !call.result().equals(answerType);
        paths = hasPath ? null : List.of(new JsonPath(List.of()));
    }

    static DataType resultType(List<Argument> arguments, DataType answerType) {
        if (arguments.size() == 1) {
            return answerType;
        }
        Argument path = arguments.getLast();
        Scalar constant = path.constant();
        boolean hasWildcard = constant != null
                && !constant.isNull()
                && constant.type().equals(DataType.VARCHAR)
                && JsonPath.parse(constant.asText()).hasWildcard();
        return hasWildcard || path.type().equals(PATHS) ? DataType.list(answerType) : answerType;
    }

    /** The path that a text or a position stands for. */
    static JsonPath path(Scalar path) {
        if (path.isNull()) {
            throw new SheafException(ErrorKind.INVALID, "A list of JSON paths cannot hold NULL");
        }
        return path.type().isInteger()
                ? new JsonPath(List.of(new JsonPath.Index(path.low())))
                : JsonPath.parse(path.asText());
    }

    /** Fails if the path has a wildcard. */
    static JsonPath single(JsonPath path) {
        if (path.hasWildcard()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "A JSON path can have a wildcard only if it is one constant, in a function that gives a list for it");
        }
        return path;
    }

    @Override
    public void apply(FlatVector[] arguments, Selection selection, FlatVector result) {
        int[] rows = selection.rows();
        Checkpoint checkpoint = Checkpoint.current();
        for (int i = 0; i < selection.count(); i++) {
            checkpoint.count();
            int row = rows[i];
            if (paths == null || !isConstant) {
                paths = parse(arguments[1].get(row, call.type(1)));
            }
            JsonDocument document = json.at(arguments, row);
            if (hasManyAnswers) {
                writeList(document, paths, result, row);
            } else {
                write(document, paths.getFirst().find(document), result, row);
            }
        }
    }

    private List<JsonPath> parse(Scalar argument) {
        if (hasManyPaths) {
            return argument.elements().stream().map(each -> single(path(each))).toList();
        }
        return List.of(hasManyAnswers ? path(argument) : single(path(argument)));
    }

    private void writeList(JsonDocument document, List<JsonPath> wanted, FlatVector result, int row) {
        List<Integer> nodes = hasManyPaths
                ? wanted.stream().map(path -> path.find(document)).toList()
                : wanted.getFirst().findAll(document);
        list.clear();
        for (int node : nodes) {
            element.reset();
            write(document, node, element, 0);
            list.addAt(element, 0, answerType);
        }
        list.finish(result, row);
    }

    private void write(JsonDocument document, int node, FlatVector result, int position) {
        if (node == ABSENT) {
            answer.writeAbsent(result, position);
        } else {
            answer.write(document, node, result, position);
        }
    }
}
