"""Set Kibana's password, and give the service an API key that reaches only its own indices.

Usage: accounts.py CLUSTER_URL CA_FILE KEY_FILE KEY_OWNER_UID, with ELASTIC_PASSWORD and KIBANA_PASSWORD set.
"""

import base64
import json
import os
import ssl
import sys
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ROLE = {
    "cluster": ["monitor"],
    "indices": [{"names": ["legalretrieve*"], "privileges": ["manage", "read", "write"]}],
}


def main(cluster: str, ca_file: str, key_file: str, owner: str) -> None:
    context = ssl.create_default_context(cafile=ca_file)

    def call(path: str, authorization: str, body: object = None) -> Any:
        headers = {"Authorization": authorization, "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(cluster + path, data, headers), timeout=60, context=context) as response:
            return json.load(response)

    def accepted(key: str) -> bool:
        try:
            call("/_security/_authenticate", f"ApiKey {key}")
        except HTTPError as refusal:
            if refusal.code != 401:
                raise
            return False
        return True

    elastic = "Basic " + base64.b64encode(f"elastic:{os.environ['ELASTIC_PASSWORD']}".encode()).decode()
    call("/_security/user/kibana_system/_password", elastic, {"password": os.environ["KIBANA_PASSWORD"]})

    path = Path(key_file)
    if not (path.exists() and accepted(path.read_text())):
        request = {"name": "legalretrieve", "role_descriptors": {"legalretrieve": ROLE}}
        key = call("/_security/api_key", elastic, request)["encoded"]
        path.touch(0o600)
        os.chown(path, int(owner), -1)
        path.write_text(key)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except HTTPError as refusal:
        sys.exit(f"Elasticsearch refused {refusal.url} with {refusal.code}: {refusal.read().decode()}")
