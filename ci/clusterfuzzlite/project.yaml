language: c++
# brink needs LLVM 19, GLib 2.74 and HIP's headers, which the default Ubuntu 20.04 does not have.
base_os_version: ubuntu-24-04
