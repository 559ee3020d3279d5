package dev.sheaf.datasource.prune;

import dev.sheaf.datasource.csv.detect.Parts;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.BestRows;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanProvider;
import java.util.BitSet;
import java.util.List;

/** A table whose scans go through a {@link RowGroupChoice}, and what the planner may therefore expect of them. */
public interface PrunedScans extends ScanProvider {
    /** Its row groups. */
    Zones zones();

    double rowCount();

    @Override
    default Pushdown pushdown(FilterTarget target) {
        boolean canPrune = target.terms().stream().allMatch(ExprBounds::canJudge);
        return canPrune ? Pushdown.INEXACT : ScanProvider.super.pushdown(target);
    }

    @Override
    default Parts partsLeftByPruning(List<BoundExpr> filters) {
        Admission[] admissions = ZoneFilter.judge(filters, Admission.READ, zones());
        var left = new BitSet();
        for (int zone = 0; zone < admissions.length; zone++) {
            left.set(zone, admissions[zone] instanceof Admission.Read);
        }
        return new Parts(admissions.length, left);
    }

    @Override
    default double shareReadFor(BestRows wanted) {
        return BestFirstEstimate.shareRead(wanted, zones(), rowCount());
    }
}
