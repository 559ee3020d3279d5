package dev.sheaf.exec.function.aggregate;

/**
 * The count and means of a set of points, and the sums of the squares and products of their deviations from the means.
 * Sums of deviations, unlike sums of the squares themselves, keep their precision when the mean dwarfs the spread.
 */
record Moments(double count, double meanY, double squaresY, double meanX, double squaresX, double products) {
    static Moments ofPoint(double y, double x) {
        return new Moments(1, y, 0, x, 0, 0);
    }

    /** The moments of the union of two sets, by the formula of Chan, Golub and LeVeque. */
    Moments plus(Moments other) {
        double total = count + other.count;
        double share = other.count / Math.max(total, 1);
        double weight = count * share;
        double stepY = other.meanY - meanY;
        double stepX = other.meanX - meanX;
        return new Moments(
                total,
                meanY + stepY * share,
                squaresY + other.squaresY + stepY * weight * stepY,
                meanX + stepX * share,
                squaresX + other.squaresX + stepX * weight * stepX,
                products + other.products + stepX * weight * stepY);
    }
}
