/** Internal: JMH suites. They are not null-marked, because JMH fills their fields after construction. */
package dev.sheaf.benchmarks;
