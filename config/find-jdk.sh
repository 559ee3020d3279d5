# Sourced by the launchers and .ci/run. `find_java_25 TOOL` exports JAVA_HOME as a Java of version 25 or newer that has
# TOOL (java to run, javac to build), or says how to get one and exits.

is_java_25() {
  [[ -x $1/bin/$2 ]] && grep -qsE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_java_25() {
  local tool=$1 home on_path
  on_path=$(readlink -f "$(command -v "$tool")" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/*}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    {"${HOME:-}",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_java_25 "$home" "$tool"; then
      export JAVA_HOME=$home
      return
    fi
  done
  echo "Sheaf needs JDK 25 or newer, and none was found." >&2
  echo "Install one (from https://adoptium.net, or your package manager's openjdk-25-jdk), or point JAVA_HOME at it." >&2
  exit 1
}
