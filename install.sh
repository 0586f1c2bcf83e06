#!/bin/sh
# Installs xlull from a checkout, which it builds, or from a release tarball.
set -eu

usage() {
    cat <<EOF
Usage: install.sh [--prefix DIR] [--links] [--autostart [-- XLULL-FLAG...]]
       install.sh [--prefix DIR] --uninstall

  --prefix DIR   where to install (/usr/local for root, ~/.local for others)
  --autostart    start xlull with the desktop session, with the flags after --;
                 for every user if the prefix is /usr or /usr/local, or else for you
  --links        also answer to the names xautolock and xss-lock, where those are not installed
  --uninstall    remove all of that; configuration files stay

DESTDIR is put before every path that is written.
EOF
}

refuse() {
    echo "install.sh: $1" >&2
    exit 2
}

if [ "$(id -u)" = 0 ]; then prefix=/usr/local; else prefix=$HOME/.local; fi
autostart=no links=no uninstall=no
while [ $# -gt 0 ]; do
    word=$1
    shift
    case $word in
    --prefix)
        [ -n "${1:-}" ] || refuse "--prefix needs a folder"
        prefix=$1
        shift
        ;;
    --prefix=?*) prefix=${word#*=} ;;
    --autostart) autostart=yes ;;
    --links) links=yes ;;
    --uninstall) uninstall=yes ;;
    -h | --help)
        usage
        exit 0
        ;;
    --)
        [ $autostart = yes ] || refuse "flags after -- go with --autostart"
        break
        ;;
    *) refuse "unknown flag '$word'; see --help" ;;
    esac
done

# shellcheck disable=SC2088 # a tilde that the shell left, as in --prefix=~/opt
case $prefix in
/*) ;;
'~/'*) prefix=$HOME/${prefix#??} ;;
*) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
root=${DESTDIR:-}
top=$(cd "$(dirname "$0")" && pwd)
program=$prefix/bin/xlull
starter=$prefix/bin/xlull-start
case $prefix in
/usr | /usr/local) units=lib/systemd/user entry=/etc/xdg/autostart/xlull.desktop ;;
*) units=share/systemd/user entry=${XDG_CONFIG_HOME:-$HOME/.config}/autostart/xlull.desktop ;;
esac
case $prefix in
/usr) zsh=share/zsh/vendor-completions ;;
*) zsh=share/zsh/site-functions ;;
esac

# One word of an Exec= line of a desktop entry, which is unescaped twice.
desktop_word() {
    case $1 in
    '' | *[!A-Za-z0-9_./=,:+@-]*) printf '"%s"' "$(printf %s "$1" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')" ;;
    *) printf %s "$1" ;;
    esac
}

# The autostart entry, for the program with these flags.
desktop_entry() {
    grep -v '^Exec=' "$top/packaging/xlull.desktop"
    printf 'Exec=%s' "$(desktop_word "$starter")"
    for flag; do printf ' %s' "$(desktop_word "$flag")"; done
    echo
}

unit() {
    quoted=$(printf %s "$program" | sed 's/["\\]/\\&/g; s/%/%%/g')
    while IFS= read -r line; do
        case $line in
        Exec*=xlull*) printf '%s="%s"%s\n' "${line%%=*}" "$quoted" "${line#*=xlull}" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$top/packaging/xlull.service"
}

# place PATH MODE COMMAND...: installs what the command prints, or removes the file. The new file takes the old one's
# place in one step, so a running daemon is not disturbed.
place() {
    file=$root$1 mode=$2
    shift 2
    if [ $uninstall = yes ]; then
        rm -f "$file"
        return
    fi
    if ! mkdir -p "${file%/*}" || [ ! -w "${file%/*}" ]; then
        echo "install.sh: cannot write to ${file%/*}; use sudo, or another --prefix" >&2
        exit 1
    fi
    "$@" >"$file.new"
    chmod "$mode" "$file.new"
    mv -f "$file.new" "$file"
}

is_our_link() {
    [ "$(readlink "$1" 2>/dev/null)" = xlull ]
}

built=$top
if [ $uninstall = no ] && [ -f "$top/Package.swift" ]; then built=$("$top/scripts/build"); fi
binary=$built/xlull
painter=$built/xlull-painter
if [ $uninstall = no ]; then
    missing=$(ldd "$binary" "$painter" | sed -n 's/^[[:space:]]*\(.*\) => not found/\1/p' | sort -u | tr '\n' ' ')
    if [ -n "$missing" ]; then
        echo "install.sh: these libraries are missing: $missing" >&2
        echo "On Debian: sudo apt-get install libx11-xcb1 libxcb-record0 libxcb-res0 libxcb-xtest0 libxi6 libxss1" \
            "libxrandr2 libpangoxft-1.0-0" >&2
        exit 1
    fi
    # A mistake in the flags would otherwise show only as a desk that never locks.
    if [ $autostart = yes ]; then
        [ "$(printf %s "$*" | wc -l)" = 0 ] || refuse "a flag cannot have a line break in it"
        DISPLAY='' "$binary" --check "$@" >/dev/null || refuse "xlull would not start with these settings"
    fi
fi

umask 022
place "$prefix/libexec/xlull/xlull-painter" 755 cat "$painter"
place "$prefix/libexec/xlull/xlull-report" 755 cat "$built/xlull-report"
if [ $uninstall = yes ]; then catalogs=$root$prefix/share; else catalogs=$built; fi
for catalog in "$catalogs"/locale/*/LC_MESSAGES/xlull.mo; do
    place "$prefix/share${catalog#"$catalogs"}" 644 cat "$catalog"
done
place "$program" 755 cat "$binary"
place "$prefix/share/man/man1/xlull.1" 644 cat "$top/man/xlull.1"
place "$starter" 755 cat "$built/xlull-start"
place "$prefix/share/man/man1/xlull-start.1" 644 echo .so man1/xlull.1
place "$prefix/share/man/man5/xlull.conf.5" 644 cat "$top/man/xlull.conf.5"
place "$prefix/share/man/man7/xlull.7" 644 cat "$top/man/xlull.7"
place "$prefix/share/doc/xlull/examples/login.py" 755 cat "$top/docs/login.py"
place "$prefix/share/doc/xlull/examples/xlull.conf.example" 644 cat "$top/docs/xlull.conf.example"
place "$prefix/share/doc/xlull/CHANGES.md" 644 sed 's|(docs/|(|' "$top/CHANGES.md"
for page in "$top"/docs/*.md "$top"/docs/*.png; do
    place "$prefix/share/doc/xlull/${page##*/}" 644 cat "$page"
done
place "$prefix/share/xlull/xlull.desktop" 644 desktop_entry
action=org.xlull.reveal.policy
place "$prefix/share/xlull/$action" 644 cat "$top/packaging/$action"
# polkit reads only this folder, and a package's xlull may have the file there too.
if [ "$prefix" = /usr ] || { [ "$prefix" = /usr/local ] && [ ! -e "$root/usr/share/xlull/$action" ]; }; then
    place "/usr/share/polkit-1/actions/$action" 644 cat "$top/packaging/$action"
fi
place "$prefix/$units/xlull.service" 644 unit
place "$prefix/share/bash-completion/completions/xlull" 644 "$binary" --completions bash
place "$prefix/$zsh/_xlull" 644 "$binary" --completions zsh
place "$prefix/share/fish/vendor_completions.d/xlull.fish" 644 "$binary" --completions fish

if [ $uninstall = yes ]; then
    for name in xautolock xss-lock; do
        if is_our_link "$root$prefix/bin/$name"; then rm "$root$prefix/bin/$name"; fi
    done
    # The entry of an earlier release runs the program itself.
    for command in "$starter" "$program"; do
        if grep -qF "Exec=$(desktop_word "$command")" "$root$entry" 2>/dev/null; then rm "$root$entry"; fi
    done
    for folder in share/xlull share/doc/xlull/examples share/doc/xlull libexec/xlull; do
        if [ -d "$root$prefix/$folder" ]; then rmdir --ignore-fail-on-non-empty "$root$prefix/$folder"; fi
    done
    echo "Removed xlull from $prefix."
    exit 0
fi
echo "Installed $program."

if [ $links = yes ]; then
    for name in xautolock xss-lock; do
        link=$root$prefix/bin/$name
        real=$(command -v "$name" || true)
        if [ -e "$link" ] || [ -L "$link" ]; then real=$link; fi
        if [ -n "$real" ] && ! is_our_link "$real"; then
            echo "Made no link named $name: $real is the real program."
        else
            ln -sf xlull "$link"
        fi
    done
fi

if [ $autostart = yes ]; then
    place "$entry" 644 desktop_entry "$@"
    echo "xlull starts with the next desktop session, through $entry."
elif [ -z "$root" ] && [ ! -e "$entry" ]; then
    echo "Nothing starts it yet: see INSTALLATION in 'man xlull', or run this again with --autostart."
fi
case :$PATH: in
*:"$prefix/bin":*) ;;
*) [ -n "$root" ] || echo "$prefix/bin is not on your PATH." ;;
esac
