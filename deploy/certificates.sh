#!/bin/sh
# Usage: certificates.sh CA_FOLDER NODE_FOLDER NODE_UID
# Makes a private CA and Elasticsearch's certificate, unless they are good for another 30 days.
# The CA's key signs once and is then deleted, so no container can ever hold it.
set -eu
ca=$1 node=$2 owner=$3

if openssl verify -attime $(($(date +%s) + 30 * 86400)) -CAfile "$ca/ca.crt" "$node/node.crt" >/dev/null 2>&1; then
    exit 0
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 3650 "$@"
}
certificate -subj "/CN=legalretrieve CA" -keyout "$scratch/ca.key" -out "$scratch/ca.crt" \
    -addext keyUsage=critical,keyCertSign
certificate -subj /CN=elasticsearch -keyout "$scratch/node.key" -out "$scratch/node.crt" \
    -CA "$scratch/ca.crt" -CAkey "$scratch/ca.key" \
    -addext basicConstraints=critical,CA:FALSE -addext extendedKeyUsage=serverAuth \
    -addext subjectAltName=DNS:elasticsearch,DNS:localhost,IP:127.0.0.1

install -m 400 -o "$owner" "$scratch/node.key" "$node/node.key"
install -m 444 "$scratch/node.crt" "$node/node.crt"
install -m 444 "$scratch/ca.crt" "$ca/ca.crt"
