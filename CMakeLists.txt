cmake_minimum_required(VERSION 3.25)
project(Mohs VERSION 0.1.0 LANGUAGES CXX)

set(MOHS_SANITIZE "" CACHE STRING "Sanitizers for our own code, as -fsanitize takes them")
option(MOHS_TESTS "Build the C++ unit tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(MOHS_CCACHE ccache)
if(MOHS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Relative paths let checkouts in different folders share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${MOHS_CCACHE}")
endif()

add_compile_options(-ffunction-sections -fdata-sections)
include(cmake/Luau.cmake)

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tl-expected REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)
find_path(UV_INCLUDE_DIR uv.h REQUIRED)
find_library(UV_LIBRARY NAMES uv_a libuv.a uv REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

# The framework, compiled to bytecode and linked in.
add_executable(embed tools/embed.cpp)
target_link_libraries(embed PRIVATE Luau::Compiler)
file(GLOB_RECURSE framework CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" luau/*.luau packages/data/src/*.luau)
foreach(file IN LISTS framework)
    string(REPLACE "packages/data/src/" "luau/data/" name "${file}")
    string(REGEX REPLACE "^luau/(.*)\\.luau$" "@mohs/\\1" name "${name}")
    list(APPEND embedded_arguments "${name}" "${file}")
endforeach()
add_custom_command(
    OUTPUT embedded.cpp
    COMMAND embed "${PROJECT_BINARY_DIR}/embedded.cpp" ${embedded_arguments}
    DEPENDS embed ${framework}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)

# Settings for our own code, and not for Luau's.
add_library(mohs_settings INTERFACE)
target_include_directories(mohs_settings INTERFACE src)
target_include_directories(mohs_settings SYSTEM INTERFACE
    $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(mohs_settings INTERFACE tl::expected Threads::Threads)
target_compile_options(mohs_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# GCC 12 sees uninitialized members in every moved std::variant.
target_compile_options(mohs_settings INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(MOHS_SANITIZE)
    target_compile_options(mohs_settings INTERFACE -fsanitize=${MOHS_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
    target_link_options(mohs_settings INTERFACE -fsanitize=${MOHS_SANITIZE})
endif()

# A folder of src/ is a library that may use only the folders it names.
function(add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    list(TRANSFORM layer_USES PREPEND mohs_)
    add_library(mohs_${name} STATIC ${sources})
    target_link_libraries(mohs_${name} PUBLIC mohs_settings ${layer_USES} ${layer_LIBRARIES})
endfunction()

add_layer(platform LIBRARIES nlohmann_json::nlohmann_json ${UV_LIBRARY} ${UTF8PROC_LIBRARY} ${CMAKE_DL_LIBS})
add_layer(project USES platform LIBRARIES Luau::Config ${YAML_LIBRARY})
add_layer(modules USES project LIBRARIES Luau::Compiler)
add_layer(plan USES modules)
add_layer(results USES platform)
add_layer(vm USES modules results LIBRARIES Luau::CodeGen)
add_layer(sim USES vm)
add_layer(explore USES sim)
add_layer(backends USES plan explore)
add_layer(report USES results)
add_layer(cli USES backends report LIBRARIES CLI11::CLI11)

target_include_directories(mohs_platform SYSTEM PRIVATE ${UV_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR}
    ${CURL_INCLUDE_DIR})
target_include_directories(mohs_project SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR} ${YAML_INCLUDE_DIR})
target_sources(mohs_modules PRIVATE "${PROJECT_BINARY_DIR}/embedded.cpp")
target_compile_definitions(mohs_cli PRIVATE MOHS_VERSION="${PROJECT_VERSION}")

add_executable(mohs src/cli/main.cpp)
target_link_libraries(mohs PRIVATE mohs_cli)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT MOHS_SANITIZE)
    # Loading a shared libstdc++ and relocating the program would double the time that a small run takes.
    target_link_options(mohs PRIVATE -static-libstdc++ -static-libgcc -no-pie -Wl,--gc-sections)
endif()

if(MOHS_TESTS)
    find_package(GTest REQUIRED)
    find_package(rapidcheck REQUIRED)
    file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*.cpp)
    add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_tests})
    target_compile_options(unit_tests PRIVATE -O0)
    target_link_libraries(unit_tests PRIVATE mohs_cli GTest::gmock_main rapidcheck)
endif()
