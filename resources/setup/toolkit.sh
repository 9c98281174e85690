# Finding nvcc, and getting one from conda-forge if there is none. Whoever sources this defines
# `root`, `say`, `fail` and `install_packages`.

source "$root/resources/setup/conda.sh"

toolkit_folder=$HOME/.local/share/warpglass/cuda
if [[ ${XDG_DATA_HOME:-} == /* ]]; then
    toolkit_folder=$XDG_DATA_HOME/warpglass/cuda
fi
default_cuda=13.0
toolkit_packages=(cuda-nvcc-impl cuda-cudart-dev cuda-driver-dev cuda-cccl libcurand-dev)

# "13.0", or nothing if that is no nvcc.
release_of() {
    if [[ $("$1" --version 2>/dev/null) =~ release\ ([0-9]+\.[0-9]+) ]]; then
        echo "${BASH_REMATCH[1]}"
    fi
}

# Debian 12's own package is CUDA 11, which is too old.
is_usable_nvcc() {
    [[ $(release_of "$1") == 1[23].* ]]
}

# Sets `nvcc`, looking where core/compile/toolkit.cpp does.
find_nvcc() {
    if [[ -n ${WARPGLASS_NVCC:-} ]] && ! is_usable_nvcc "$WARPGLASS_NVCC"; then
        fail "WARPGLASS_NVCC names $WARPGLASS_NVCC, which is no nvcc of CUDA 12 or 13"
    fi
    for nvcc in "${WARPGLASS_NVCC:-}" "$(command -v nvcc)" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" \
        /usr/local/cuda/bin/nvcc "$toolkit_folder/bin/nvcc"; do
        if is_usable_nvcc "$nvcc"; then
            return
        fi
    done
    return 1
}

# install_toolkit VERSION   It is put in place only once it is whole.
install_toolkit() {
    local version=$1 scratch=$toolkit_folder.unfinished
    say "getting the compiler of CUDA $version from conda-forge into $toolkit_folder"
    say "NVIDIA's licence applies to it: https://docs.nvidia.com/cuda/eula/"
    mkdir -p "${toolkit_folder%/*}" || fail "cannot make ${toolkit_folder%/*}"
    {
        flock 8 # two of us would spoil each other's download
        rm -rf "$scratch"
        mkdir "$scratch" || fail "cannot make $scratch"
        if ! conda_install "$scratch/cuda" "$scratch/conda" "cuda-version=$version" "${toolkit_packages[@]}" >&2 ||
            ! is_usable_nvcc "$scratch/cuda/bin/nvcc"; then
            rm -rf "$scratch"
            fail "could not get CUDA $version's nvcc; check the network and try again, or install the CUDA Toolkit"
        fi
        rm -rf "$toolkit_folder"
        mv "$scratch/cuda" "$toolkit_folder"
        rm -rf "$scratch"
    } 8>"$toolkit_folder.lock"
    nvcc=$toolkit_folder/bin/nvcc
}
