# A nightly job, for record-daemons.ts: report.sh PORT JOBS PAGE... It packs pages, JOBS at a time, and reports to PORT.
set -e
port=$1 jobs=$2
shift 2
work=$(mktemp -d tmp/report.XXXXXX)
stamp=$(date +%s%N)
if [ -r settings.local ]; then . ./settings.local; fi
cat settings overrides > "$work/settings" 2> /dev/null || true
printf '%s\n' "$@" | xargs -P "$jobs" -I PAGE cp pages/PAGE "$work"
eval "$STAGED"
find "$work" -type f | sort > "out/list.$stamp"
tar -czf "out/pages.$stamp.part" -C "$work" .
mv "out/pages.$stamp.part" "out/pages.$stamp.tgz"
sha256sum "out/pages.$stamp.tgz" >> out/sums
rm -r "$work"
printf 'GET / HTTP/1.0\r\n\r\n' > "/dev/tcp/127.0.0.1/$port"
