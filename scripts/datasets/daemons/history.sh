# A nightly job, for record-daemons.ts: history.sh PORT JOBS PAGE... It commits pages to a git repository, and reports to PORT.
set -e
port=$1 jobs=$2
shift 2
export GIT_{AUTHOR,COMMITTER}_NAME=job GIT_{AUTHOR,COMMITTER}_EMAIL=job@example.org
[ -d out/history.git ] || git init -q --bare -b main out/history.git
work=$(mktemp -d tmp/history.XXXXXX)
git clone -q --depth 1 "file://$PWD/out/history.git" "$work" 2> /dev/null
cat settings overrides > "$work/settings" 2> /dev/null || true
printf '%s\n' "$@" | xargs -P "$jobs" -I PAGE cp pages/PAGE "$work"
date +%s%N > "$work/stamp"
eval "$STAGED"
git -C "$work" add .
git -C "$work" commit -qm "Keep $# pages"
git -C "$work" push -q origin HEAD:main
rm -rf "$work"
printf 'GET / HTTP/1.0\r\n\r\n' > "/dev/tcp/127.0.0.1/$port"
