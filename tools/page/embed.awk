# Turns the page into three C strings: before its title, from there to its content, and after that.
#
#   awk -f embed.awk page.css SCRIPT.js... page.html

function quoted(line) {
    gsub(/[\\"?]/, "\\\\&", line)
    return "    \"" line "\\n\"\n"
}

BEGIN { print "static const char page_head[] =" }
FILENAME ~ /\.css$/ { style = style quoted($0); next }
FILENAME ~ /\.js$/ { script = script quoted($0); next }
$0 == "@STYLE@" { printf "%s", style; next }
$0 == "@SCRIPT@" { printf "%s", script; next }
$0 == "@TITLE@" { print ";\nstatic const char page_start[] ="; next }
$0 == "@CONTENT@" { print ";\nstatic const char page_finish[] ="; next }
{ printf "%s", quoted($0) }
END { print ";" }
