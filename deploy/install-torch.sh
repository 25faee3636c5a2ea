#!/bin/sh
# install-torch.sh PYTHON REQUIREMENT: install the build of torch that suits this machine.
# On Linux, pip's usual build is for CUDA and takes several GB, which is waste without a card.
set -eu
python=$1 torch=$2

pip() { "$python" -m pip install --quiet --no-compile "$@"; }

if [ "$(uname -s)" != Linux ] || nvidia-smi -L >/dev/null 2>&1; then
    pip "$torch"
# pip's own sources, such as a company's mirror, may have the CPU build. If not, uv knows where PyTorch has it.
elif ! pip "$torch+cpu" 2>/dev/null; then
    pip uv
    "$python" -m uv pip install --quiet --python "$python" --torch-backend cpu "$torch" || {
        echo "The CPU build of torch cannot be fetched. For the CUDA build, of several GB, run" >&2
        echo "    $python -m pip install '$torch'" >&2
        echo "and then this command again." >&2
        exit 1
    }
fi
