#!/bin/sh
# The pages of wtime report, in a real browser.
. "$srcdir/test/support/tap.sh"
need linux command jq chromium
samples=$top_srcdir/test/samples
sandbox=
test "$(id -u)" -ne 0 || sandbox=--no-sandbox

# load PAGE: leaves the document in out, and the browser's console in err.
load() {
    run timeout 100 chromium --headless $sandbox --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$scratch/browser" \
        --enable-logging=stderr --dump-dom "file://$scratch/$1"
}

jq '(.regions[1].name, .command[0]) = "</td><script>x()</script><img src=x>"' "$samples/profile.json" >awkward.json
awk -v ranks=256 -f "$top_srcdir/test/support/large_profile.awk"
"$wtime" report -o page.html awkward.json large.rank*.json "$samples/bench.json"

load page.html
check "the page loads with nothing on the console" eval 'test $status -eq 0 && ! grep CONSOLE err'
check "it leads with the finding" grep -q '<body>.*<h1>rank 1 kept\|^<h1>rank 1 kept' out
check "it has its charts" eval 'grep -q "aria-label=\"Point-to-point traffic\"" out &&
    grep -q "aria-label=\"time by rank\"" out && grep -q "<polyline" out'
check "users' text has made no element, and nothing is fetched" \
    eval 'grep -q "&lt;script&gt;" out && ! grep -E "<(script|img)|https?:" out'

sed 's/<rect x=/&oops/' page.html >broken.html
load broken.html
check "a broken chart would show on the console" grep -q CONSOLE err
finish
