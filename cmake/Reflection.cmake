# Writes reflection_tables.cpp, Roblox's classes and enums, from the two packages that the lock files in reflection/ pin.
set(MOHS_REFLECT "" CACHE FILEPATH "When building for another system: the program `reflect` from a build for this one")
set(MOHS_REFLECTION_DATABASE "" CACHE FILEPATH "A database.msgpack of rbx_reflection_database to use in place of the pinned one")
set(MOHS_RBXTS_TYPES_DIR "" CACHE PATH "A copy of @rbxts/types to use in place of the pinned one")

set(pins "${CMAKE_CURRENT_LIST_DIR}/reflection")

set(database "${MOHS_REFLECTION_DATABASE}")
if(NOT database)
    fetch_crate(crate_dir "${pins}" rbx_reflection_database)
    set(database "${crate_dir}/database.msgpack")
endif()

set(types_dir "${MOHS_RBXTS_TYPES_DIR}")
if(NOT types_dir)
    find_program(MOHS_NPM npm REQUIRED)
    set(npm_dir "${PROJECT_BINARY_DIR}/reflection")
    set(types_dir "${npm_dir}/node_modules/@rbxts/types")
    add_custom_command(
        OUTPUT "${types_dir}/package.json"
        COMMAND "${CMAKE_COMMAND}" -E copy "${pins}/package.json" "${pins}/package-lock.json" .
        COMMAND "${MOHS_NPM}" ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
        COMMAND "${CMAKE_COMMAND}" -E touch "${types_dir}/package.json"
        DEPENDS "${pins}/package-lock.json"
        WORKING_DIRECTORY "${npm_dir}"
        VERBATIM)
    file(MAKE_DIRECTORY "${npm_dir}")
endif()

set(reflect "${MOHS_REFLECT}")
if(NOT reflect)
    set(reflect reflect)
    file(GLOB reflect_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/reflect/*.cpp")
    add_executable(reflect ${reflect_sources})
    target_include_directories(reflect SYSTEM PRIVATE ${library_includes})
    # It runs once, for less time than optimizing it would take.
    target_compile_options(reflect PRIVATE -O0 -Wall -Wextra -Wno-missing-field-initializers)
endif()

add_custom_command(
    OUTPUT reflection_tables.cpp
    COMMAND ${reflect} "${PROJECT_BINARY_DIR}/reflection_tables.cpp" "${database}" "${types_dir}/include/generated"
    DEPENDS ${reflect} "${database}" "${types_dir}/package.json"
    VERBATIM)
