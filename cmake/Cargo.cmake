# Has Cargo download and verify what the lock file in `pins` names, and sets `result` to the folder of one crate.
function(fetch_crate result pins crate)
    find_program(MOHS_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${pins}/Cargo.lock")
    execute_process(
        COMMAND "${MOHS_CARGO}" metadata --locked --format-version 1
        WORKING_DIRECTORY "${pins}"
        OUTPUT_VARIABLE metadata
        COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\\\" "/" metadata "${metadata}")
    if(NOT metadata MATCHES "\"manifest_path\":\"([^\"]*/${crate}-[0-9][^\"/]*)/Cargo.toml\"")
        message(FATAL_ERROR "cargo did not say where it put ${crate}")
    endif()
    set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()
