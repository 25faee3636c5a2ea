"""TLS settings from the environment: the trusted authority and the client certificate."""

import os
import re
import ssl
from typing import Any

import elastic_transport
from elastic_transport import TlsError

from legalretrieve_indexer.backends.cluster.failures import UnavailableError
from legalretrieve_reranker.errors import Error

# Earlier releases take any server that shows the certificate, even one that it did not sign.
PINS_SAFELY_FROM = (9, 4, 3)


def setting(name: str) -> str:
    return os.environ.get(f"LEGALRETRIEVE_{name}", "")


def tls_options() -> dict[str, Any]:
    """Return the options for a `NodeConfig`. A setting that cannot be used raises `Error`."""
    authority, fingerprint = setting("CA_CERT"), setting("CA_FINGERPRINT").strip()
    certificate, key = setting("CLIENT_CERT") or None, setting("CLIENT_KEY") or None
    if authority and fingerprint:
        raise Error("set LEGALRETRIEVE_CA_CERT or LEGALRETRIEVE_CA_FINGERPRINT, not both")
    context = _trusting(authority)
    if certificate or key:
        try:
            # Without a password, OpenSSL would ask for an encrypted key's on the terminal.
            context.load_cert_chain(certificate or "", key, password="")
        except OSError:
            raise Error(
                "LEGALRETRIEVE_CLIENT_CERT must name a PEM certificate, and its key, unencrypted, "
                "must be in the same file or in LEGALRETRIEVE_CLIENT_KEY"
            ) from None
    if fingerprint:
        return {
            "ssl_assert_fingerprint": _checked(fingerprint),
            "client_cert": certificate,
            "client_key": key,
        }
    return {"ssl_context": context}


def tls_failure(where: str, cause: TlsError, own: bool) -> Error:
    """Explain a failed handshake. Our settings are advised only if the transport is our `own`."""

    def error(fault: str, advice: str) -> Error:
        return Error(f"{fault}; {advice if own else 'check the TLS options of the client'}")

    message = str(cause.message)
    if found := re.search(r"certificate verify failed:? ?([^(]*)", message):
        fault = f"cannot verify the certificate of {where} ({found[1].strip(' .')})"
        return error(fault, "check the host name, and the CA in LEGALRETRIEVE_CA_CERT")
    if "Fingerprints did not match" in message:
        return error(f"no certificate of {where} has that fingerprint", "check LEGALRETRIEVE_CA_FINGERPRINT")
    if re.search(r"ALERT_(\w*CERTIFICATE|UNKNOWN_CA)", message):
        return error(f"{where} wants a client certificate that it trusts", "set LEGALRETRIEVE_CLIENT_CERT")
    return UnavailableError(
        f"cannot set up TLS with {where}; does it serve plain http, or want a client certificate?"
    )


def _trusting(authority: str) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=authority or None)
    except OSError:
        raise Error(
            f"LEGALRETRIEVE_CA_CERT names {authority}, which is not a readable PEM certificate"
        ) from None
    if authority:
        # Python 3.13 demands `keyUsage`, which Elasticsearch 8 left out of the CA that it made.
        # The chain, the dates and the host name are verified all the same.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _checked(fingerprint: str) -> str:
    digits = fingerprint.replace(":", "")
    if not re.fullmatch("[0-9a-fA-F]{64}", digits):
        raise Error("LEGALRETRIEVE_CA_FINGERPRINT must be a SHA-256 fingerprint, of 64 hexadecimal digits")
    if tuple(map(int, re.findall(r"\d+", elastic_transport.__version__))) < PINS_SAFELY_FROM:
        release = ".".join(map(str, PINS_SAFELY_FROM))
        raise Error(f"a fingerprint needs elastic-transport {release} or later; or set LEGALRETRIEVE_CA_CERT")
    return digits
