/** Internal: S3, and the stores that speak its protocol. */
@NullMarked
package dev.sheaf.s3;

import org.jspecify.annotations.NullMarked;
