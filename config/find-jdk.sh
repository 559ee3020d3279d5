# Sourced by ./sheaf and .ci/run: exports JAVA_HOME as a JDK of version 25 or newer, or says how to get one and exits.

is_jdk_25() {
  [[ -x $1/bin/javac ]] && grep -qsE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk_25() {
  local home on_path
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    {"${HOME:-}",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_jdk_25 "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  echo "Sheaf needs JDK 25 or newer, and none was found." >&2
  echo "Install one (from https://adoptium.net, or your package manager's openjdk-25-jdk), or point JAVA_HOME at it." >&2
  exit 1
}

find_jdk_25
