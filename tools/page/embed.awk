# Turns the page into two C strings, for before and after its content:
#
#   awk -f embed.awk page.css page.html

function quoted(line) {
    gsub(/[\\"?]/, "\\\\&", line)
    return "    \"" line "\\n\"\n"
}

BEGIN { print "static const char page_start[] =" }
FNR == NR { style = style quoted($0); next }
$0 == "@STYLE@" { printf "%s", style; next }
$0 == "@CONTENT@" { print ";\nstatic const char page_finish[] ="; next }
{ printf "%s", quoted($0) }
END { print ";" }
