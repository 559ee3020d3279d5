package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.datasource.parquet.meta.Nesting;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Assembles a list, a struct or a map from the levels of its leaves, under the contract of {@link ColumnReader}.
 *
 * <p>The first leaf below a node tells its shape. For an optional list of optional integers, the (repetition,
 * definition) pairs (0,3) (1,2) (0,1) (0,0) are the rows {@code [v, NULL]}, {@code []} and NULL. Where a node is NULL
 * or empty, each leaf below it has exactly one entry.
 */
public final class NestedColumnReader implements ColumnSource {
    /** A column of the tree. Its leaves are the cursors from {@code firstLeaf} up to {@code endLeaf}. */
    private record Node(
            Nesting nesting,
            boolean repeats,
            List<Node> children,
            int firstLeaf,
            int endLeaf,
            @Nullable Scalar constant) {}

    private final NestedColumn column;
    private final List<LeafCursor> leaves = new ArrayList<>();
    private final Node root;
    private final MemoryReservation memory;
    private final NestedWriter writer;
    private final BytesVector result;
    private @Nullable StoredFile file;
    private @Nullable SheafException failure;
    private long nextRow;

    /** Every leaf of {@code column} must be readable. */
    public NestedColumnReader(NestedColumn column, DecodeSpace workspace) {
        this.column = column;
        memory = workspace.memory.child();
        writer = new NestedWriter(memory);
        result = new BytesVector(Batch.CAPACITY, memory);
        root = node(column, workspace);
    }

    private Node node(FileColumn part, DecodeSpace workspace) {
        int firstLeaf = leaves.size();
        if (part instanceof NestedColumn nested) {
            List<Node> children = nested.children().stream()
                    .map(child -> node(child, workspace))
                    .toList();
            return new Node(
                    nested.nesting(),
                    nested.type().kind() != TypeKind.STRUCT,
                    children,
                    firstLeaf,
                    leaves.size(),
                    null);
        }
        if (part instanceof FileColumn.Constant constant) {
            return new Node(Nesting.REQUIRED, false, List.of(), firstLeaf, firstLeaf, constant.value());
        }
        var leaf = (LeafColumn) part;
        leaves.add(new LeafCursor(leaf, workspace));
        return new Node(leaf.nesting(), false, List.of(), firstLeaf, leaves.size(), null);
    }

    public void open(FileInput input, Footer footer, int rowGroup) {
        file = input.file();
        failure = null;
        nextRow = 0;
        leaves.forEach(leaf -> leaf.open(input, footer, rowGroup));
    }

    @Override
    public Vector read(long firstRow, Selection rows) {
        if (failure != null) {
            throw failure;
        }
        result.reset();
        try {
            for (int i = 0; i < rows.count(); i++) {
                readRow(firstRow, rows.rows()[i]);
            }
            return result;
        } catch (PageException e) {
            failure =
                    Objects.requireNonNull(file).error(e.kind(), "column '" + column.name() + "' " + e.getMessage(), e);
        } catch (SheafException e) {
            failure = e;
        }
        throw failure;
    }

    private void readRow(long firstRow, int position) {
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            leaves.get(leaf).skipRows(firstRow + position - nextRow);
        }
        nextRow = firstRow + position + 1;
        if (skipIfBelow(root, root.nesting.definition())) {
            result.setNull(position);
        } else {
            writer.clear();
            writeChildren(root);
            writer.finish(result, position);
        }
    }

    private void write(Node node) {
        if (node.constant != null) {
            writer.add(node.constant);
        } else if (node.children.isEmpty()) {
            leaves.get(node.firstLeaf).copyTo(writer);
        } else if (skipIfBelow(node, node.nesting.definition())) {
            writer.addNull();
        } else {
            writer.begin();
            writeChildren(node);
            writer.end();
        }
    }

    private void writeChildren(Node node) {
        if (!node.repeats) {
            for (int field = 0; field < node.children.size(); field++) {
                write(node.children.get(field));
            }
        } else if (!skipIfBelow(node, node.nesting.definition() + 1)) {
            LeafCursor first = leaves.get(node.firstLeaf);
            do {
                write(node.children.getFirst());
            } while (first.repetition() == node.nesting.repetition() + 1);
        }
    }

    /** Passes the node's one entry in each leaf if that is defined less deep than {@code definition}. */
    private boolean skipIfBelow(Node node, int definition) {
        if (leaves.get(node.firstLeaf).definition() >= definition) {
            return false;
        }
        for (int leaf = node.firstLeaf; leaf < node.endLeaf; leaf++) {
            leaves.get(leaf).skip();
        }
        return true;
    }

    @Override
    public void close() {
        leaves.forEach(LeafCursor::close);
        memory.close();
    }
}
