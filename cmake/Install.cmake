# `cmake --install`, and the target `archive`, which makes the release archive in the build folder.
include(GNUInstallDirs)

install(TARGETS mohs)
install(FILES LICENSE THIRD-PARTY.md README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(NOT CMAKE_CROSSCOMPILING)
    function(install_completions shell folder name)
        install(CODE "execute_process(COMMAND \"$<TARGET_FILE:mohs>\" --completions ${shell}
            OUTPUT_FILE \"${PROJECT_BINARY_DIR}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
        install(FILES "${PROJECT_BINARY_DIR}/${name}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
    endfunction()
    install_completions(bash bash-completion/completions mohs.bash)
    install_completions(zsh zsh/site-functions _mohs)
    install_completions(fish fish/vendor_completions.d mohs.fish)
endif()

# Rokit picks an archive by the system and processor in its name, and takes from it the file named like the tool.
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE "darwin" "macos" platform "${platform}")
string(REPLACE "arm64" "aarch64" platform "${platform}")
set(staging "${PROJECT_BINARY_DIR}/staging")
file(MAKE_DIRECTORY "${staging}")
add_custom_target(archive
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:mohs> "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_SOURCE_DIR}/THIRD-PARTY.md" .
    COMMAND "${CMAKE_STRIP}" $<TARGET_FILE_NAME:mohs>
    COMMAND "${CMAKE_COMMAND}" -E tar cf "../mohs-${PROJECT_VERSION}-${platform}.zip" --format=zip
        $<TARGET_FILE_NAME:mohs> LICENSE THIRD-PARTY.md
    WORKING_DIRECTORY "${staging}"
    DEPENDS mohs
    VERBATIM)
