# Included into llama.cpp's build by the Makefile. llama-cpp-python forces the "common" library on in
# CMake's cache and never loads it; a plain variable shadows the cache and skips most of the compile.
set(LLAMA_BUILD_COMMON OFF)
