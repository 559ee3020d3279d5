# Sourced by ./sheaf and benchmarks/compare, which set `root` to the checkout.

# build_module MODULE: puts its jar and classpath.txt in MODULE/target/launcher, without tests or lint. Maven's output
# shows only if it fails.
build_module() {
  local log=$root/$1/target/launcher/build.log
  command -v mvn >/dev/null || { echo "Building Sheaf needs Maven: install it so that mvn is on the PATH." >&2; exit 1; }
  echo "Building Sheaf..." >&2
  mkdir -p "$(dirname "$log")"
  (cd "$root" && MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet -Dlauncher --projects "$1" --also-make package) >"$log" 2>&1 </dev/null ||
    { cat "$log" >&2; exit 1; }
}
