# Builds Luau from the sources that luau/Cargo.lock pins, as the targets Luau::Compiler and Luau::VM.
set(MOHS_LUAU_SOURCE_DIR "" CACHE PATH "A Luau source tree to build in place of the pinned one")

set(luau_dir "${MOHS_LUAU_SOURCE_DIR}")
if(NOT luau_dir)
    fetch_crate(crate_dir "${CMAKE_CURRENT_LIST_DIR}/luau" luau0-src)
    set(luau_dir "${crate_dir}/luau")
endif()

# Replaces every match in a copy of one of Luau's files, and stops the build if there is none.
function(patch_luau file pattern replacement)
    get_property(text GLOBAL PROPERTY "patched:${file}")
    if(NOT text)
        file(READ "${luau_dir}/${file}" text)
        string(PREPEND text "#include \"hooks.h\"\n#line 1\n")
    endif()
    string(REGEX REPLACE "${pattern}" "${replacement}" patched "${text}")
    if(patched STREQUAL text)
        message(FATAL_ERROR "Luau's ${file} no longer has ${pattern}; see cmake/luau/patches.cmake")
    endif()
    set_property(GLOBAL PROPERTY "patched:${file}" "${patched}")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/luau/patches.cmake")

function(add_luau_library name)
    add_library(Luau${name} STATIC)
    file(GLOB sources RELATIVE "${luau_dir}" "${luau_dir}/${name}/src/*.cpp")
    foreach(file IN LISTS sources)
        get_property(patched GLOBAL PROPERTY "patched:${file}")
        set(source "${luau_dir}/${file}")
        if(patched)
            set(source "${PROJECT_BINARY_DIR}/luau/${file}")
            file(WRITE "${source}.new" "${patched}")
            file(COPY_FILE "${source}.new" "${source}" ONLY_IF_DIFFERENT)
            set_source_files_properties("${source}" PROPERTIES
                INCLUDE_DIRECTORIES "${luau_dir}/${name}/src;${CMAKE_CURRENT_FUNCTION_LIST_DIR}/luau")
        endif()
        target_sources(Luau${name} PRIVATE "${source}")
    endforeach()
    add_library(Luau::${name} ALIAS Luau${name})
    target_include_directories(Luau${name} SYSTEM PUBLIC "${luau_dir}/${name}/include")
    target_link_libraries(Luau${name} PUBLIC ${ARGN})
    target_compile_options(Luau${name} PRIVATE -w -fno-math-errno)
    set_target_properties(Luau${name} PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_luau_library(Common)
add_luau_library(Ast Luau::Common)
add_luau_library(Bytecode Luau::Common)
add_luau_library(Compiler Luau::Ast Luau::Bytecode)
add_luau_library(VM Luau::Common)
add_luau_library(Config Luau::Compiler Luau::VM)
add_luau_library(CodeGen Luau::VM)

target_include_directories(LuauCodeGen PRIVATE "${luau_dir}/VM/src")
# For the one file of ours that reads the VM's own structures.
set(MOHS_LUAU_PRIVATE_INCLUDES "${luau_dir}/VM/src" "${CMAKE_CURRENT_LIST_DIR}/luau")
# Error messages hold whole paths, and table.unpack takes as many values as it does under Lest and Lune.
target_compile_definitions(LuauVM PUBLIC LUA_IDSIZE=1024 LUAI_MAXCSTACK=1000000)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Elsewhere a compiler may fuse the interpreter's multiplications and additions, which machine code does not.
    target_compile_options(LuauVM PRIVATE -ffp-contract=off)
endif()
if(MOHS_SANITIZE MATCHES "address")
    target_compile_definitions(LuauVM PUBLIC LUAU_ENABLE_ASSERT)
    # Luau then poisons each object that it frees.
    target_compile_definitions(LuauVM PRIVATE LUAU_ENABLE_ASAN)
endif()
