cmake_minimum_required(VERSION 3.25)
project(mohs VERSION 0.1.0 LANGUAGES CXX)

set(MOHS_SANITIZE "" CACHE STRING "Sanitizers for our own code, as -fsanitize takes them")
set(MOHS_EMBED "" CACHE FILEPATH "When building for another system: the program `embed` from a build for this one")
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
include(cmake/Cargo.cmake)
include(cmake/Luau.cmake)
include(cmake/Encoding.cmake)

find_package(Threads REQUIRED)

# Each is used as headers alone, or linked statically, so one way of finding them serves every system.
set(headers CLI/CLI.hpp fmt/core.h nlohmann/json.hpp tl/expected.hpp toml++/toml.h xxhash.h yaml.h uv.h utf8proc.h
    pugixml.hpp)
if(NOT WIN32)
    list(APPEND headers curl/curl.h)
endif()
foreach(header IN LISTS headers)
    string(MAKE_C_IDENTIFIER "MOHS_INCLUDE_${header}" variable)
    find_path(${variable} ${header} REQUIRED)
    list(APPEND library_includes "${${variable}}")
endforeach()
find_library(YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_library(UV_LIBRARY NAMES uv_a libuv.a uv REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

# The framework, compiled to bytecode and linked in.
set(embed "${MOHS_EMBED}")
if(NOT embed)
    set(embed embed)
    add_executable(embed tools/embed.cpp)
    target_link_libraries(embed PRIVATE Luau::Compiler)
endif()
file(GLOB_RECURSE framework CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" luau/*.luau packages/data/src/*.luau)
foreach(file IN LISTS framework)
    string(REPLACE "packages/data/src/" "luau/data/" name "${file}")
    string(REGEX REPLACE "^luau/(.*)\\.luau$" "@mohs/\\1" name "${name}")
    list(APPEND embedded_arguments "${name}" "${file}")
endforeach()
add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${embed} "${PROJECT_BINARY_DIR}/embedded.cpp" ${embedded_arguments}
    DEPENDS ${embed} ${framework}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)

include(cmake/Reflection.cmake)

# Settings for our own code, and not for Luau's.
add_library(mohs_settings INTERFACE)
target_include_directories(mohs_settings INTERFACE src)
target_include_directories(mohs_settings SYSTEM INTERFACE ${library_includes})
target_link_libraries(mohs_settings INTERFACE Threads::Threads)
if(WIN32)
    target_compile_definitions(mohs_settings INTERFACE _WIN32_WINNT=0x0A00 UTF8PROC_STATIC YAML_DECLARE_STATIC)
    set(system_libraries ws2_32 iphlpapi userenv psapi winhttp)
    set(other_systems posix)
else()
    set(system_libraries ${CMAKE_DL_LIBS})
    set(other_systems windows)
endif()
target_compile_options(mohs_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# GCC 12 sees uninitialized members in every moved std::variant.
target_compile_options(mohs_settings INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(MOHS_SANITIZE)
    target_compile_options(mohs_settings INTERFACE -fsanitize=${MOHS_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
    target_link_options(mohs_settings INTERFACE -fsanitize=${MOHS_SANITIZE})
endif()

# A folder of src/ is a library that may use only the folders it names, and those that they use.
function(add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "(/main|_${other_systems})\\.cpp$")

    set(allowed ${name})
    foreach(used IN LISTS layer_USES)
        list(APPEND allowed ${layers_under_${used}})
    endforeach()
    set(layers_under_${name} ${allowed} PARENT_SCOPE)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS src/${name}/*.cpp src/${name}/*.h)
    add_custom_command(
        OUTPUT ${name}.layer
        COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${PROJECT_SOURCE_DIR}/src" -DLAYER=${name} "-DALLOWED=${allowed}"
                -P "${PROJECT_SOURCE_DIR}/cmake/CheckLayer.cmake"
        COMMAND "${CMAKE_COMMAND}" -E touch ${name}.layer
        DEPENDS ${files}
        VERBATIM)
    add_custom_target(check_${name} DEPENDS ${name}.layer)

    list(TRANSFORM layer_USES PREPEND mohs_)
    add_library(mohs_${name} STATIC ${sources})
    add_dependencies(mohs_${name} check_${name})
    target_link_libraries(mohs_${name} PUBLIC mohs_settings ${layer_USES} ${layer_LIBRARIES})
endfunction()

add_layer(platform LIBRARIES encoding ${UV_LIBRARY} ${UTF8PROC_LIBRARY} ${system_libraries})
add_layer(project USES platform LIBRARIES Luau::Config ${YAML_LIBRARY} ${PUGIXML_LIBRARY})
add_layer(modules USES project LIBRARIES Luau::Compiler)
add_layer(plan USES modules)
add_layer(results USES platform)
add_layer(vm USES modules results LIBRARIES Luau::CodeGen)
add_layer(roblox USES vm)
add_layer(sim USES roblox)
add_layer(explore USES sim)
add_layer(backends USES plan explore)
add_layer(report USES results)
add_layer(cli USES backends report)

list(TRANSFORM MOHS_LUAU_PRIVATE_INCLUDES PREPEND -isystem OUTPUT_VARIABLE luau_private_options)
set_source_files_properties(src/vm/luau_internals.cpp PROPERTIES COMPILE_OPTIONS "${luau_private_options}")
target_sources(mohs_modules PRIVATE "${PROJECT_BINARY_DIR}/embedded.cpp")
target_sources(mohs_roblox PRIVATE "${PROJECT_BINARY_DIR}/reflection_tables.cpp")
target_compile_definitions(mohs_cli PRIVATE MOHS_VERSION="${PROJECT_VERSION}")

add_executable(mohs src/cli/main.cpp)
target_link_libraries(mohs PRIVATE mohs_cli)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT MOHS_SANITIZE)
    # Loading a shared libstdc++ and relocating the program would double the time that a small run takes.
    target_link_options(mohs PRIVATE -static-libstdc++ -static-libgcc -no-pie -Wl,--gc-sections)
elseif(MINGW)
    # One file that needs no DLL of ours, with a stack as deep as the workers'.
    target_link_options(mohs PRIVATE -static -Wl,--gc-sections -Wl,--stack,8388608)
endif()
include(cmake/Install.cmake)

if(MINGW)
    add_executable(wine_helper EXCLUDE_FROM_ALL tests/windows/helper.cpp)
    target_link_libraries(wine_helper PRIVATE crypt32 -municode -static -s)
endif()

if(MOHS_SANITIZE MATCHES "thread")
    target_sources(mohs PRIVATE tests/threads/visible_close.cpp)
    target_link_options(mohs PRIVATE -Wl,--wrap=syscall)
endif()

if(MOHS_SANITIZE MATCHES "fuzzer")
    add_executable(fuzz tests/fuzz/main.cpp)
    target_link_libraries(fuzz PRIVATE mohs_backends)
    # GCC 12's own `stable_sort` calls a function that Clang knows to be deprecated.
    target_compile_options(mohs_settings INTERFACE -Wno-deprecated-declarations)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(MOHS_TESTS)
    find_package(GTest REQUIRED)
    find_package(rapidcheck REQUIRED)
    file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*.cpp)
    add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_tests})
    target_compile_options(unit_tests PRIVATE -O0)
    set_source_files_properties(tests/unit/machine_code_test.cpp tests/unit/model_test.cpp PROPERTIES
        COMPILE_DEFINITIONS MOHS_TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests/unit")
    target_link_libraries(unit_tests PRIVATE mohs_cli GTest::gmock_main rapidcheck)
    set_source_files_properties(tests/unit/classes_page_test.cpp PROPERTIES
        COMPILE_DEFINITIONS MOHS_DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
    add_custom_target(classes_page
        COMMAND "${CMAKE_COMMAND}" -E env MOHS_WRITE_DOCS=1 $<TARGET_FILE:unit_tests> --gtest_filter=ClassesPage.*
        DEPENDS unit_tests
        VERBATIM)
endif()
