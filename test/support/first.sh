# setsid -w sh first.sh COMMAND...: runs it ahead of all else on the machine, where that is allowed.
# Linux may share the cores out by session first, and then a priority counts only within one.
{
    echo -20 >/proc/self/autogroup
    renice -n -20 -p $$
} >/dev/null 2>&1
exec "$@"
