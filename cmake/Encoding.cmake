# Builds Zstandard, LZ4 and five hashes, as the target `encoding`, from the sources that encoding/Cargo.lock pins.
enable_language(C)
if(NOT CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

set(pins "${CMAKE_CURRENT_LIST_DIR}/encoding")
fetch_crate(zstd_dir "${pins}" zstd-sys)
fetch_crate(lz4_dir "${pins}" lz4-sys)
fetch_crate(blake3_dir "${pins}" blake3)
fetch_crate(aws_lc_dir "${pins}" aws-lc-sys)
string(APPEND zstd_dir /zstd/lib)
string(APPEND lz4_dir /liblz4/lib)
string(APPEND blake3_dir /c)
string(APPEND aws_lc_dir /aws-lc)

file(GLOB zstd_sources "${zstd_dir}/common/*.c" "${zstd_dir}/compress/*.c" "${zstd_dir}/decompress/*.c")
add_library(encoding STATIC
    ${zstd_sources} "${lz4_dir}/lz4.c"
    "${blake3_dir}/blake3.c" "${blake3_dir}/blake3_dispatch.c" "${blake3_dir}/blake3_portable.c"
    "${aws_lc_dir}/crypto/blake2/blake2.c" "${pins}/hashes.c")
target_include_directories(encoding PRIVATE "${aws_lc_dir}/include" "${aws_lc_dir}/crypto")
# Portable C with little inlining builds in seconds. Hidden names cannot meet those of the OpenSSL that libcurl loads.
target_compile_options(encoding PRIVATE -O1 -g0 -w -fvisibility=hidden)
target_compile_definitions(encoding PRIVATE
    ZSTD_NO_INLINE ZSTD_DISABLE_ASM DYNAMIC_BMI2=0 ZSTD_TRACE=0 OPENSSL_NO_ASM
    BLAKE3_NO_SSE2 BLAKE3_NO_SSE41 BLAKE3_NO_AVX2 BLAKE3_NO_AVX512 BLAKE3_USE_NEON=0)
set_target_properties(encoding PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set_source_files_properties(src/platform/compression.cpp PROPERTIES INCLUDE_DIRECTORIES "${zstd_dir};${lz4_dir}")
set_source_files_properties(src/platform/digest.cpp PROPERTIES INCLUDE_DIRECTORIES "${blake3_dir};${aws_lc_dir}/include")
