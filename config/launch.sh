# Sourced by ./sheaf and by the archive's bin/sheaf, once JAVA_HOME is set. SHEAF_JAVA_OPTS adds JVM options.

training_script=$(dirname "${BASH_SOURCE[0]}")/training.sql
user_options=" ${SHEAF_JAVA_OPTS:-} ${JDK_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-} "

# The JVM logs to standard output, which here carries results only. The Vector API's module is not added: the JVM would
# warn of it on every run, and could not use the AOT cache's linked classes.
java=("$JAVA_HOME/bin/java" -Xlog:disable --add-opens=java.base/java.nio=ALL-UNNAMED
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:MaxRAMPercentage=60)

# The heap may grow large, but only for live data. Left alone, the collector fills gigabytes with garbage first, and
# memory_limit says little about the size of the process. Whoever chooses a collector also tunes it.
if [[ ! $user_options =~ -XX:\+Use[A-Za-z0-9]+GC\  ]]; then
  java+=(-XX:+UseG1GC -XX:GCTimeRatio=2 -XX:MaxNewSize=256m -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=30)
fi

checksum() {
  cksum | tr ' ' -
}

# Changes with the JDK, its options and any jar, so that a stale cache is never even offered to the JVM.
cache_name() {
  local files
  IFS=: read -ra files <<<"$1:$JAVA_HOME/lib/modules:$training_script"
  {
    echo "${java[*]}"
    stat -L -c '%n %s %y' "${files[@]}" || stat -L -f '%N %z %Fm' "${files[@]}" || true
  } 2>/dev/null | checksum
}

# Saves the classes of a typical run, loaded and linked. The cache appears whole or not at all. If the JVM cannot make
# one, an empty file keeps later runs from trying again.
make_cache() (
  local classpath=$1 folder=$2 cache=$3 work
  mkdir -p "$folder" && cd "$folder" && exec 9>lock || exit
  if command -v flock >/dev/null; then
    flock -n 9 && [[ ! -e $cache ]] || exit
    rm -rf training.*
  fi
  work=$(mktemp -d "$PWD/training.XXXXXX") || exit
  trap 'rm -rf "$work"' EXIT
  # Ctrl-C must not pass for a JVM that cannot make a cache.
  trap 'exit 130' INT
  [[ -t 3 ]] && echo "Preparing a start-up cache, once..." >&3
  # No profiles are recorded: they would set the JIT to work at every start, on what only this tiny run did.
  (cd "$work" && "${java[@]}" -XX:AOTCacheOutput=new.aot -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
    -cp "$classpath" dev.sheaf.cli.Main -f "$training_script") >training-log.txt 2>&1 </dev/null &&
    [[ -f $work/new.aot ]] || : >"$work/new.aot"
  rm -f ./*.aot
  mv "$work/new.aot" "$cache"
)

# launch CLASSPATH CACHE_FOLDER ARGUMENT...: becomes the sheaf command. It also runs, more slowly, without a cache.
launch() {
  local classpath=$1 folder=$2 cache
  shift 2
  if [[ ${1:-} == classpath ]]; then
    echo "$classpath"
    exit
  fi

  # In an ASCII locale the JVM would turn the other characters of arguments and file names into question marks.
  if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
    export LC_ALL=C.UTF-8
  fi

  # The JVM refuses to start with a cache and one of these options.
  if [[ $folder == /* && ! $user_options =~ -Xshare|-XX:(AOT|SharedArchive|ArchiveClasses) ]]; then
    cache=$folder/$(cache_name "$classpath").aot
    [[ -e $cache ]] || make_cache "$classpath" "$folder" "$cache" 3>&2 2>/dev/null || [[ $? != 130 ]] || exit 130
    [[ -s $cache ]] && java+=(-XX:AOTCache="$cache")
  fi

  # shellcheck disable=SC2086  # SHEAF_JAVA_OPTS holds several options
  exec "${java[@]}" ${SHEAF_JAVA_OPTS:-} -cp "$classpath" dev.sheaf.cli.Main "$@"
}
