#!/bin/bash
# Builds stores with mvault, and compares what read_vault.py extracts with what went in.
# Usage: check.sh MVAULT
set -euo pipefail
[ $# = 1 ] || { echo "usage: $0 MVAULT" >&2; exit 2; }
binary=$(realpath "$1")
reader=$(dirname "$(realpath "$0")")/read_vault.py
work=$(mktemp -d)
trap 'chmod -R u+rwX "$work"; rm -rf "$work"' EXIT
cd "$work"
unset "${!XDG_@}" "${!MVAULT_@}"
export HOME=$work XDG_RUNTIME_DIR=$work LC_ALL=C

fail() { echo "FAILED: $*" >&2; exit 1; }

# mvault SECRETS ARGUMENT...: runs on $store. SECRETS has one secret a line.
mvault() {
  "$binary" "${@:2}" --store "$store" --pin-fd 0 --json --yes <<<"$1" >result 2>errors ||
    { cat errors >&2; fail "mvault ${*:2}"; }
}
init() { mvault "$1" init --kdf-memory 19 --kdf-passes 2 "${@:2}"; }
field() { sed -E "s/.*\"$1\":\"([^\"]*)\".*/\1/" result; }
extract() { /usr/bin/python3 "$reader" "$store" "$1" "${@:3}" <<<"$2"; }
listing() { (cd "$1" && find . -mindepth 1 -printf '%p %y %m %T@ %l\0' | sort -z | tr '\0' '\n'); }

# same WHAT FOLDER SECRET OPTION...: the vault holds exactly what FOLDER does.
count=0
same() {
  local out=out$((++count))
  extract "$out" "${@:3}" || fail "$1: the reader exits $?"
  diff -r --no-dereference "$2" "$out" || fail "$1: content"
  diff -a <(listing "$2") <(listing "$out") || fail "$1: modes or times"
  echo "ok: $1"
}

# refused WHAT STATUS SECRET OPTION...
refused() {
  local status=0
  extract "out$((++count))" "${@:3}" 2>errors || status=$?
  [ $status = "$2" ] || { cat errors >&2; fail "$1: the reader exits $status, not $2"; }
  echo "ok: $1"
}

# zero OFFSET SIZE: damages $store.
zero() { dd if=/dev/zero of="$store" bs="$2" count=1 seek="$1" oflag=seek_bytes conv=notrunc status=none; }

mkdir -p odd/{empty-folder,a/b/c,read-only} decoy partner big many/files
for name in 'with space' $'new\nline' $'not-utf8-\xff\xfe' 'é' $'e\xcc\x81' '日本語' '-dash' 'back\slash' \
  "$(printf 'n%.0s' {1..255})"; do
  echo "$name" >"odd/a/$name"
done
# Sizes on either side of a chunk, and of a slot.
for size in 0 1 65519 65520 65521 131040 4190209; do head -c $size /dev/urandom >odd/a/b/c/$size; done
echo secret >odd/read-only/file
ln -s b/c/1 odd/a/link
ln -s $'/nowhere/\xff' odd/a/dangling
chmod 400 odd/read-only/file
chmod 500 odd/read-only
chmod 4751 odd/a/b/c/1
chmod 1777 odd/empty-folder
touch -d '1960-01-01 00:00:00.25 UTC' odd/a/b/c/0
touch -h -d '2001-02-03 04:05:06.123456789 UTC' odd/a/link odd/a/b
echo decoy >decoy/shopping.txt
echo partner >partner/diary.txt
head -c 13000000 /dev/urandom >big/film
# More than 51 pages of catalog, so that its tree has two levels of map blocks.
for i in {1..3000}; do echo "file $i" >"many/files/$i"; done

pin=73915824 decoy_pin=58203917 partner_pin=40672851 new_pin=96140375

store=twins.mvault
init "$pin"$'\n'"$decoy_pin" --no-tpm --decoy
key=$(field recoveryKey) decoy_key=$(field decoyRecoveryKey)
mvault $pin add odd/*
mvault $decoy_pin add decoy/*
mvault $partner_pin create
mvault $partner_pin add partner/* big/film
mvault $partner_pin rm film
same 'odd names, links and empty files' odd $pin
same 'decoy' decoy $decoy_pin
same 'partner, after a removal' partner $partner_pin
same 'PIN in Arabic-Indic and full-width digits' decoy '٥٨٢٠３９１７'
same 'recovery key' odd "$key" --recovery
same 'recovery key, sloppily typed' decoy "$(tr 'A-Z01-' 'a-zol ' <<<"$decoy_key")" --recovery
refused 'wrong PIN' 3 $new_pin
mvault "$pin"$'\n'"$new_pin" pin change
same 'after pin change' odd $new_pin
refused 'old PIN' 3 $pin
mvault "$new_pin"$'\n'"$key" recovery export blob
mvault "$decoy_pin"$'\n'"$decoy_key" recovery export decoy-blob
refused "another vault's blob" 3 "$decoy_key" --blob blob
zero 0 16842752
same 'blob, without headers or key table' odd "$key" --blob blob
same "decoy's blob" decoy "$decoy_key" --blob decoy-blob

store=single.mvault
init $pin --no-tpm --single
key=$(field recoveryKey)
refused "another store's recovery key" 3 "$decoy_key" --recovery
mvault $pin add big/*
mvault "$pin"$'\n'"$key" recovery export single-blob
same 'single vault with a 13 MB file' big $pin
same "single vault's blob" big "$key" --blob single-blob
cp $store damaged.mvault
mvault "$pin"$'\n'"$decoy_pin" decoy create
same 'after decoy create' big $pin
same 'blob from before decoy create' big "$key" --blob single-blob
mkdir nothing
same 'new, empty decoy' nothing $decoy_pin

store=damaged.mvault
zero 0 128
zero $((16842752 + 4096)) 4096
same 'first header and first root lost' big $pin
zero $((16842752 + 8388608 + 1000000)) 16 # The film fills this lane.
refused 'damaged content' 5 $pin

store=many.mvault
init $pin --no-tpm
mvault $pin add many/*
mv .local/state/mvault state
same '3,000 files, with --state' many $pin --state state

store=portable.mvault
init 'Grüße aus Köln ﬁnden ٤٢ Bären 日本語 quietly' --portable
mvault 'Grüße aus Köln ﬁnden ٤٢ Bären 日本語 quietly' add decoy/*
same 'portable, passphrase in another Unicode form' decoy \
  $'Gru\xcc\x88ße aus Ko\xcc\x88ln finden 42 Bären 日本語 ｑuietly' --state nothing

store=key-file.mvault
head -c 1000 /dev/urandom >key-file
init $pin --key-file key-file
mvault $pin add decoy/*
same 'key file' decoy $pin
echo >>key-file
refused 'wrong key file' 3 $pin
